package dev.firn.spring.graphql;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.spring.kotlin.KotlinClasses;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.graphql.data.ArgumentValue;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.Arguments;
import org.springframework.util.ReflectionUtils;

/** Puts IDs in place of their texts among the arguments of one handler, at any depth, before Spring binds them. */
final class ArgumentIds {
    /**
     * A parameter or property that an argument is bound to.
     *
     * @param valueClass the Kotlin value class that the JVM sees as a {@code long} here
     */
    private record Target(
            ResolvableType type,
            @Nullable PublicId publicId,
            @Nullable Class<?> valueClass) {
        Target with(ResolvableType inner) {
            return new Target(inner, publicId, valueClass);
        }
    }

    private final IdFormats formats;
    private final Map<String, Target> byName = new HashMap<>();
    /** The type that takes all arguments as its properties, if there is one. */
    private ResolvableType whole = ResolvableType.NONE;

    ArgumentIds(IdFormats formats, Method handler, Map<String, ResolvableType> named) {
        this.formats = formats;
        named.forEach((name, type) -> {
            if (type.getSource() instanceof MethodParameter parameter) {
                byName.put(
                        name,
                        new Target(
                                type,
                                MergedAnnotations.from(parameter.getParameterAnnotations())
                                        .get(PublicId.class)
                                        .synthesize(it -> it.isPresent())
                                        .orElse(null),
                                KotlinClasses.valueClassOf(handler, parameter.getParameterIndex())));
            }
        });
        for (int i = 0; i < handler.getParameterCount(); i++) {
            MethodParameter parameter = new MethodParameter(handler, i);
            boolean projects = MergedAnnotations.from(
                            parameter.nestedIfOptional().getNestedParameterType())
                    .isPresent("org.springframework.data.web.ProjectedPayload");
            if (parameter.hasParameterAnnotation(Arguments.class)
                    || (projects && !parameter.hasParameterAnnotation(Argument.class))) {
                whole = ResolvableType.forMethodParameter(parameter.nestedIfOptional());
            }
        }
    }

    /** Throws {@link IllegalArgumentException} if a text is not the ID that it should be. */
    Map<String, @Nullable Object> read(Map<String, ?> arguments) {
        return readAll(arguments, name -> byName.containsKey(name) ? byName.get(name) : propertyOf(whole, name));
    }

    private Map<String, @Nullable Object> readAll(Map<?, ?> values, Function<String, Target> targets) {
        Map<String, @Nullable Object> read = new LinkedHashMap<>();
        values.forEach((name, value) -> read.put(name.toString(), read(value, targets.apply(name.toString()))));
        return read;
    }

    private @Nullable Object read(@Nullable Object value, Target target) {
        ResolvableType type = target.type();
        if (value == null || value instanceof TypedId || type.resolve() == null) {
            return value;
        }
        if (type.toClass() == Optional.class || type.toClass() == ArgumentValue.class) {
            return read(value, target.with(type.getGeneric()));
        }
        if (type.isArray() || Collection.class.isAssignableFrom(type.toClass())) {
            Target element = target.with(
                    type.isArray()
                            ? type.getComponentType()
                            : type.asCollection().getGeneric());
            return value instanceof Collection<?> all
                    ? all.stream().map(each -> read(each, element)).toList()
                    : read(value, element);
        }
        Class<?> held = target.valueClass() == null ? type.toClass() : target.valueClass();
        IdFormat format = formats.ofDeclared(held, target.publicId(), type.getSource());
        if (value instanceof Map<?, ?> fields && (format == null || !format.isPublic())) {
            return Map.class.isAssignableFrom(held) ? value : readAll(fields, name -> propertyOf(type, name));
        }
        if (format == null) {
            return value;
        }
        Object id = value instanceof Number ? format.readNumber(value.toString()) : format.read(value.toString());
        return IdFormats.isLong(type.toClass()) && id instanceof TypedId typed ? typed.value() : id;
    }

    private Target propertyOf(ResolvableType owner, String name) {
        Class<?> type = owner.toClass();
        PublicIdAnnotations annotations = formats.annotationsOf(type);
        Field field = ReflectionUtils.findField(type, name);
        PropertyDescriptor bean = field == null ? BeanUtils.getPropertyDescriptor(type, name) : null;
        ResolvableType declared = field != null
                ? ResolvableType.forField(field, owner)
                : bean == null
                        ? ResolvableType.NONE
                        : bean.getWriteMethod() != null
                                ? ResolvableType.forMethodParameter(bean.getWriteMethod(), 0, type)
                                : ResolvableType.forMethodReturnType(bean.getReadMethod(), type);
        PublicId publicId = annotations.byName().get(name);
        if (publicId == null) {
            formats.checkUnannotated(type, name, declared.toClass());
        }
        return new Target(declared, publicId, annotations.valueClasses().get(name));
    }
}
