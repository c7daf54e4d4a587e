package dev.firn.hibernate.wiring.typed;

import dev.firn.TypedId;
import jakarta.persistence.Transient;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the typed IDs that mapped classes can reach. One too many does no harm. */
final class TypedIdSearch {
    private TypedIdSearch() {}

    static List<Class<? extends TypedId>> from(Collection<Class<?>> mapped) {
        List<Class<? extends TypedId>> found = new ArrayList<>();
        Set<Type> seen = new HashSet<>();
        Deque<Type> open = new ArrayDeque<>(mapped);
        while (!open.isEmpty()) {
            Type type = open.pop();
            if (type instanceof Class<?> id && TypedId.class.isAssignableFrom(id) && !seen.contains(id)) {
                found.add(id.asSubclass(TypedId.class));
            }
            try {
                if (seen.add(type)) {
                    open.addAll(reachedFrom(type));
                }
            } catch (LinkageError | TypeNotPresentException ignored) {
                // A class that needs an absent library cannot be mapped either.
            }
        }
        return found;
    }

    private static List<Type> reachedFrom(Type type) {
        List<Type> reached = new ArrayList<>();
        if (type instanceof ParameterizedType generic) {
            reached.add(generic.getRawType());
            Collections.addAll(reached, generic.getActualTypeArguments());
        } else if (type instanceof WildcardType wildcard) {
            Collections.addAll(reached, wildcard.getUpperBounds());
        } else if (type instanceof TypeVariable<?> variable) {
            Collections.addAll(reached, variable.getBounds());
        } else if (type instanceof GenericArrayType array) {
            reached.add(array.getGenericComponentType());
        } else if (type instanceof Class<?> array && array.isArray()) {
            reached.add(array.getComponentType());
        } else if (type instanceof Class<?> owner && owner.getClassLoader() != null) {
            // Only the core of the JDK has no class loader.
            addAttributes(owner, reached);
        }
        return reached;
    }

    private static void addAttributes(Class<?> owner, List<Type> reached) {
        if (owner.getGenericSuperclass() != null) {
            reached.add(owner.getGenericSuperclass());
        }
        for (Field field : owner.getDeclaredFields()) {
            if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                    && !field.isAnnotationPresent(Transient.class)) {
                reached.add(field.getGenericType());
            }
        }
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().startsWith("get")
                    && method.getParameterCount() == 0
                    && !method.isAnnotationPresent(Transient.class)) {
                reached.add(method.getGenericReturnType());
            }
        }
    }
}
