package dev.firn.spring.web;

import dev.firn.spring.kotlin.KotlinClasses;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import dev.firn.spring.text.ReachableClasses;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;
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
        ReachableClasses reachable = new ReachableClasses(formats);
        Stream.of(Controller.class, ControllerAdvice.class)
                .flatMap(kind -> Stream.of(beans.getBeanNamesForAnnotation(kind)))
                .map(beans::getType)
                .flatMap(PublicIdAnnotations::withSupertypes)
                .forEach(controller -> {
                    reachable.addTypeArguments(controller);
                    Stream.of(ReflectionUtils.getDeclaredMethods(controller))
                            .filter(MissingKeyCheck::handlesRequests)
                            .forEach(method -> addSignature(method, reachable));
                });
        reachable.anyWithPublicId().ifPresent(type -> {
            throw IdFormats.noKey("in " + type.getName());
        });
    }

    private static boolean handlesRequests(Method method) {
        return Stream.of(RequestMapping.class, HttpExchange.class, ModelAttribute.class, ExceptionHandler.class)
                .anyMatch(kind -> AnnotatedElementUtils.hasAnnotation(method, kind));
    }

    private static void addSignature(Method method, ReachableClasses reachable) {
        reachable.add(ResolvableType.forMethodReturnType(method));
        for (int i = 0; i < method.getParameterCount(); i++) {
            Parameter parameter = method.getParameters()[i];
            if (PublicIdAnnotations.on(parameter) != null) {
                throw IdFormats.noKey(
                        "on a parameter of " + method.getDeclaringClass().getName() + "." + method.getName());
            }
            ResolvableType type = ResolvableType.forMethodParameter(method, i);
            // An interface with no annotation, such as HttpServletRequest, is supplied by Spring and not bound.
            if (!parameter.getType().isInterface() || parameter.getAnnotations().length > 0 || type.hasGenerics()) {
                reachable.add(type).add(ResolvableType.forClass(KotlinClasses.valueClassOf(method, i)));
            }
        }
    }
}
