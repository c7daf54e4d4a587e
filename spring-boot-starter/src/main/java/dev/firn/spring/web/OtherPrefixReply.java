package dev.firn.spring.web;

import dev.firn.spring.text.OtherPrefixException;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

/**
 * Tells a client which prefix was expected. Boot's error page and its problem details, which have the order 0, both leave the
 * cause of a status 400 out.
 */
@ControllerAdvice
@Order(-1)
final class OtherPrefixReply {
    @ExceptionHandler
    ProblemDetail reply(OtherPrefixException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }
}
