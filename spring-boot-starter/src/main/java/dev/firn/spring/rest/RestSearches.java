package dev.firn.spring.rest;

import dev.firn.spring.text.IdFormats;
import dev.firn.spring.web.BindingTarget;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.data.repository.support.QueryMethodParameterConversionException;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.annotation.ResponseStatusExceptionResolver;

/** Answers a bad ID in a search with 400, where Spring Data REST answers every bad parameter with 500. */
@Order(Ordered.HIGHEST_PRECEDENCE)
record RestSearches(IdFormats formats) implements HandlerExceptionResolver {
    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        if (!(failure instanceof QueryMethodParameterConversionException search)) {
            return null;
        }
        BindingTarget target = BindingTarget.of(new TypeDescriptor(search.getParameter()), formats);
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(search);
        if (cause instanceof IllegalArgumentException
                && (target.publicId() != null || IdFormats.isTyped(target.held()))) {
            cause = new ResponseStatusException(HttpStatus.BAD_REQUEST, cause.getMessage());
        }
        return cause instanceof ResponseStatusException status
                ? new ResponseStatusExceptionResolver().resolveException(request, response, handler, status)
                : null;
    }
}
