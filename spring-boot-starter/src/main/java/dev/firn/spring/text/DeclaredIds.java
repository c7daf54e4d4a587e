package dev.firn.spring.text;

import dev.firn.spring.PublicId;
import dev.firn.spring.kotlin.KotlinClasses;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/** Finds every {@link PublicId} that the methods of some beans take or return, so that a fault in one can stop the start. */
public final class DeclaredIds {
    private final IdFormats formats;
    private final ListableBeanFactory beans;
    private final ReachableClasses reachable;
    private final Map<PublicId, String> places = new LinkedHashMap<>();

    public DeclaredIds(IdFormats formats, ListableBeanFactory beans) {
        this.formats = formats;
        this.beans = beans;
        this.reachable = new ReachableClasses(formats);
    }

    /** Adds the chosen methods of these beans, and the type arguments of their classes. */
    public DeclaredIds add(String[] names, Predicate<Method> chosen) {
        Stream.of(names)
                .map(name -> beans.getType(name, false))
                .flatMap(PublicIdAnnotations::withSupertypes)
                .forEach(type -> {
                    reachable.addTypeArguments(type);
                    Stream.of(ReflectionUtils.getDeclaredMethods(type))
                            .filter(chosen)
                            .forEach(this::addSignature);
                });
        return this;
    }

    /** Returns each annotation with one place where it stands, as in "in com.example.Order". */
    public Map<PublicId, String> places() {
        for (Class<?> type : reachable.all()) {
            PublicIdAnnotations annotations = formats.annotationsOf(type);
            Stream.concat(Stream.ofNullable(annotations.onClass()), annotations.byName().values().stream())
                    .forEach(publicId -> places.putIfAbsent(publicId, "in " + type.getName()));
        }
        return places;
    }

    private void addSignature(Method method) {
        reachable.add(ResolvableType.forMethodReturnType(method));
        for (int i = 0; i < method.getParameterCount(); i++) {
            Parameter parameter = method.getParameters()[i];
            PublicId publicId = PublicIdAnnotations.on(parameter);
            if (publicId != null) {
                places.putIfAbsent(
                        publicId,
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
