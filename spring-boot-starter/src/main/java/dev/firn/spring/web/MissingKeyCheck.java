package dev.firn.spring.web;

import dev.firn.spring.text.DeclaredIds;
import dev.firn.spring.text.IdFormats;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.service.annotation.HttpExchange;

/**
 * Stops the start of an application that has no key, if what its controllers take or return has {@code @PublicId}. This only
 * brings the error forward: whatever it misses fails when it is converted.
 */
record MissingKeyCheck(IdFormats formats) {
    void check(ListableBeanFactory beans) {
        DeclaredIds declared = new DeclaredIds(formats, beans);
        Stream.of(Controller.class, ControllerAdvice.class)
                .forEach(kind -> declared.add(beans.getBeanNamesForAnnotation(kind), MissingKeyCheck::handlesRequests));
        declared.places().values().stream().findFirst().ifPresent(place -> {
            throw IdFormats.noKey(place);
        });
    }

    private static boolean handlesRequests(Method method) {
        return Stream.of(RequestMapping.class, HttpExchange.class, ModelAttribute.class, ExceptionHandler.class)
                .anyMatch(kind -> AnnotatedElementUtils.hasAnnotation(method, kind));
    }
}
