package dev.firn.spring.web;

import dev.firn.IdGenerationException;
import dev.firn.spring.PublicId;
import dev.firn.spring.kotlin.KotlinClasses;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.method.HandlerMethod;

/** Stops the start where a controller has an ID that nothing would convert. */
record HandlerCheck(IdFormats formats) {
    void check(HandlerMethod handler) {
        if (handler.hasMethodAnnotation(PublicId.class) || PublicIdAnnotations.on(handler.getBeanType()) != null) {
            throw new IdGenerationException(
                    "@PublicId is on the result or the class of " + handler + ", where it has no effect.",
                    "Return a typed ID that has it on its class, or a record that has it on a field.",
                    null);
        }
        checkWholeBody(KotlinClasses.valueClassOfResult(handler.getMethod()), handler);
        for (MethodParameter parameter : handler.getMethodParameters()) {
            boolean body = parameter.hasParameterAnnotation(RequestBody.class)
                    || parameter.hasParameterAnnotation(RequestPart.class);
            if (body) {
                checkWholeBody(KotlinClasses.valueClassOf(handler.getMethod(), parameter.getParameterIndex()), handler);
            }
            if (new TypeDescriptor(parameter).hasAnnotation(PublicId.class) && (body || !holdsIds(parameter))) {
                throw new IdGenerationException(
                        "@PublicId is on parameter " + (parameter.getParameterIndex() + 1) + " of " + handler
                                + ", where it has no effect.",
                        "Put it on a path variable or request parameter that is a long, a Long, a typed ID, or a collection of them.",
                        null);
            }
        }
    }

    private void checkWholeBody(@Nullable Class<?> valueClass, HandlerMethod handler) {
        if (valueClass != null && formats.of(valueClass) != null) {
            throw new IdGenerationException(
                    "The value class " + valueClass.getName() + " is a whole body of " + handler
                            + ", where Spring takes it for a bare number.",
                    "Wrap it in ResponseEntity or HttpEntity, or make it a property of a class.",
                    null);
        }
    }

    private static boolean holdsIds(MethodParameter parameter) {
        Class<?> held = BindingTarget.heldBy(ResolvableType.forMethodParameter(parameter));
        return IdFormats.isLong(held) || IdFormats.isTyped(held);
    }
}
