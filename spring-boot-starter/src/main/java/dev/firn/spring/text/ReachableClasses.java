package dev.firn.spring.text;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/**
 * The classes that some types lead to through their fields, getters and type arguments, without those of the JDK. They are
 * visited from a queue, because recursion would overflow the stack on a large model.
 */
public final class ReachableClasses {
    private final IdFormats formats;
    private final List<Class<?>> found = new ArrayList<>();
    private final Set<Class<?>> seen = new HashSet<>();
    private final Set<Type> expanded = new HashSet<>();
    private int next;

    public ReachableClasses(IdFormats formats) {
        this.formats = formats;
    }

    public ReachableClasses add(ResolvableType type) {
        if (type.isArray()) {
            return add(type.getComponentType());
        }
        // A bound may lead back to its variable, as in Enum<?>.
        if (expanded.add(type.getType())) {
            Stream.of(type.getGenerics()).forEach(this::add);
        }
        PublicIdAnnotations.withSupertypes(type.toClass()).filter(seen::add).forEach(found::add);
        return this;
    }

    /** Adds what a class gives to the type variables of its supertypes. */
    public void addTypeArguments(Class<?> owner) {
        Stream.concat(Stream.ofNullable(owner.getGenericSuperclass()), Stream.of(owner.getGenericInterfaces()))
                .flatMap(parent -> Stream.of(ResolvableType.forType(parent).getGenerics()))
                .forEach(this::add);
    }

    /** Returns one of the classes that has {@code @PublicId}, on itself or on a property. */
    public Optional<Class<?>> anyWithPublicId() {
        return all().stream()
                .filter(type -> formats.annotationsOf(type).onClass() != null
                        || !formats.annotationsOf(type).byName().isEmpty())
                .findFirst();
    }

    public List<Class<?>> all() {
        for (; next < found.size(); next++) {
            Class<?> owner = found.get(next);
            try {
                addTypeArguments(owner);
                Stream.of(owner.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .map(ResolvableType::forField)
                        .forEach(this::add);
                Stream.of(owner.getDeclaredMethods())
                        .filter(ReachableClasses::isGetter)
                        .map(ResolvableType::forMethodReturnType)
                        .forEach(this::add);
                formats.annotationsOf(owner)
                        .valueClasses()
                        .values()
                        .forEach(type -> add(ResolvableType.forClass(type)));
            } catch (LinkageError | TypeNotPresentException e) {
                // It names a class that is absent, so Spring cannot bind it either.
            }
        }
        return found;
    }

    private static boolean isGetter(Method method) {
        return method.getName().startsWith("get")
                && method.getParameterCount() == 0
                && !Modifier.isStatic(method.getModifiers());
    }
}
