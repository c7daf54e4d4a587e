package dev.firn.spring.web;

import dev.firn.spring.PublicId;
import dev.firn.spring.kotlin.KotlinClasses;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.util.ObjectUtils;

/**
 * A handler's parameter or a form's property, with what Spring's descriptor does not say about it.
 *
 * @param owner the class of the form, if it is a property
 * @param held the type of its elements, or else its own
 * @param bare whether that is a Kotlin value class which the JVM sees as a {@code long}
 */
public record BindingTarget(
        TypeDescriptor descriptor,
        @Nullable Class<?> owner,
        String name,
        @Nullable PublicId publicId,
        Class<?> held,
        boolean bare) {
    public static BindingTarget of(TypeDescriptor descriptor, IdFormats formats) {
        PublicId publicId = descriptor.getAnnotation(PublicId.class);
        Class<?> valueClass = null;
        Class<?> owner = null;
        String name = "";
        if (descriptor.getSource() instanceof MethodParameter parameter) {
            Member member = parameter.getMember();
            valueClass = KotlinClasses.valueClassOf(parameter.getExecutable(), parameter.getParameterIndex());
            if (!(member instanceof Method)
                    || parameter.getParameterIndex() < 0
                    || member.getName().startsWith("set")) {
                owner = parameter.getContainingClass();
                name = PublicIdAnnotations.nameOf(member, parameter.getParameterIndex());
            }
        } else if (descriptor.getSource() instanceof Field field) {
            owner = field.getDeclaringClass();
            name = field.getName();
        }
        if (publicId == null && owner != null) {
            publicId = formats.annotationsOf(owner).byName().get(name);
        }
        Class<?> held = valueClass == null ? heldBy(descriptor.getResolvableType()) : valueClass;
        return new BindingTarget(descriptor, owner, name, publicId, held, valueClass != null);
    }

    static Class<?> heldBy(ResolvableType type) {
        if (type.isArray()) {
            return heldBy(type.getComponentType());
        }
        if (Collection.class.isAssignableFrom(type.toClass())) {
            return heldBy(type.asCollection().getGeneric(0));
        }
        return type.toClass() == Optional.class ? heldBy(type.getGeneric(0)) : type.toClass();
    }

    BindingTarget with(@Nullable PublicId publicId) {
        return new BindingTarget(descriptor, owner, name, publicId, held, bare);
    }

    /** Returns the descriptor with {@code @PublicId} among its annotations, from where Spring passes it on to the elements. */
    TypeDescriptor annotatedDescriptor() {
        return publicId == null || descriptor.hasAnnotation(PublicId.class)
                ? descriptor
                : new TypeDescriptor(
                        descriptor.getResolvableType(),
                        descriptor.getType(),
                        ObjectUtils.addObjectToArray(descriptor.getAnnotations(), publicId));
    }
}
