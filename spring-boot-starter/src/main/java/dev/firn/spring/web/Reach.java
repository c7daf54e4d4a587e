package dev.firn.spring.web;

import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.KotlinClasses;
import dev.firn.spring.text.PublicIdAnnotations;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The application's classes that some types lead to. They are queued, because a large model is deeper than the stack. */
final class Reach {
    private final IdFormats formats;
    private final List<Class<?>> found = new ArrayList<>();
    private final Set<Class<?>> seen = new HashSet<>();
    private final Set<Type> expanded = new HashSet<>();
    private int next;

    Reach(IdFormats formats) {
        this.formats = formats;
    }

    Reach add(ResolvableType type) {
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

    void addSignature(Executable member) {
        if (member instanceof Method method) {
            add(ResolvableType.forMethodReturnType(method));
        }
        Stream.of(member.getGenericParameterTypes())
                .map(ResolvableType::forType)
                .forEach(this::add);
        for (int i = 0; member.getName().contains("-") && i < member.getParameterCount(); i++) {
            add(ResolvableType.forClass(KotlinClasses.valueClassOf(member, i)));
        }
    }

    /** Adds what a class gives to the type variables of its supertypes. */
    void addArguments(Class<?> owner) {
        Stream.concat(Stream.ofNullable(owner.getGenericSuperclass()), Stream.of(owner.getGenericInterfaces()))
                .flatMap(parent -> Stream.of(ResolvableType.forType(parent).getGenerics()))
                .forEach(this::add);
    }

    /** Returns one of the classes that has {@code @PublicId}, if any. */
    @Nullable
    Class<?> marked() {
        return classes().stream()
                .filter(type -> formats.marksOf(type).onClass() != null
                        || !formats.marksOf(type).byName().isEmpty())
                .findFirst()
                .orElse(null);
    }

    List<Class<?>> classes() {
        for (; next < found.size(); next++) {
            Class<?> owner = found.get(next);
            try {
                addArguments(owner);
                Stream.of(owner.getDeclaredFields())
                        .map(ResolvableType::forField)
                        .forEach(this::add);
                Stream.of(owner.getDeclaredConstructors()).forEach(this::addSignature);
                Stream.of(owner.getDeclaredMethods()).forEach(this::addSignature);
                formats.marksOf(owner).valueClasses().values().forEach(type -> add(ResolvableType.forClass(type)));
            } catch (LinkageError | TypeNotPresentException e) {
                // It names a class that is absent, so Spring cannot bind it either.
            }
        }
        return found;
    }
}
