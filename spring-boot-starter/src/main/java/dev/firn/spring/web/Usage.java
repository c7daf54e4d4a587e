package dev.firn.spring.web;

import dev.firn.PublicIds;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.ControllerAdvice;

/**
 * Tells whether IDs need converting, so that Spring's conversion is left alone where they do not. A key says so, and spares the
 * search. Without one, a typed ID says so, and a public ID is an error.
 */
final class Usage {
    private final IdFormats formats;
    private final boolean hasKey;
    private final SingletonSupplier<Boolean> controllers;
    private final Map<Class<?>, Boolean> met = new ConcurrentHashMap<>();

    Usage(ListableBeanFactory beans, IdFormats formats) {
        this.formats = formats;
        hasKey = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, PublicIds.class).length > 0;
        controllers = SingletonSupplier.of(() -> searchControllers(beans));
    }

    boolean hasKey() {
        return hasKey;
    }

    /** Judges by all that the controllers take and return. */
    boolean inControllers() {
        return hasKey || controllers.obtain();
    }

    /** Judges by a class that turns up later, in a model. */
    boolean in(Class<?> type) {
        return hasKey
                || met.computeIfAbsent(type, it -> hasTypedIds(new Reach(formats).add(ResolvableType.forClass(it))));
    }

    private boolean searchControllers(ListableBeanFactory beans) {
        Reach reach = new Reach(formats);
        List<Class<?>> classes = Stream.of(Controller.class, ControllerAdvice.class)
                .flatMap(kind -> Stream.of(beans.getBeanNamesForAnnotation(kind)))
                .map(beans::getType)
                .flatMap(PublicIdAnnotations::withSupertypes)
                .toList();
        for (Class<?> controller : classes) {
            reach.addArguments(controller);
            for (Method method : ReflectionUtils.getDeclaredMethods(controller)) {
                if (Stream.of(method.getParameters())
                        .anyMatch(parameter -> PublicIdAnnotations.on(parameter) != null)) {
                    throw IdFormats.noKey("on a parameter of " + controller.getName() + "." + method.getName());
                }
                reach.addSignature(method);
            }
        }
        return hasTypedIds(reach);
    }

    private boolean hasTypedIds(Reach reach) {
        Class<?> marked = reach.marked();
        if (marked != null) {
            throw IdFormats.noKey("in " + marked.getName());
        }
        return reach.classes().stream().anyMatch(IdFormats::isTyped);
    }
}
