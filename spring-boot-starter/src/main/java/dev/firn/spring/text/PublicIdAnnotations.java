package dev.firn.spring.text;

import dev.firn.spring.PublicId;
import dev.firn.spring.kotlin.KotlinClasses;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.StringUtils;

/**
 * Where {@link PublicId} stands in one class and its supertypes. A property is annotated by its field, getter, setter or
 * constructor parameter alike. Jackson and Spring each look at only some of those, and Kotlin picks one by rules of its own.
 */
public final class PublicIdAnnotations {
    /** The property that has JPA's or Spring Data's {@code @Id}. */
    public record Key(String name, Class<?> type) {}

    private static final Set<String> KEY_ANNOTATIONS =
            Set.of("jakarta.persistence.Id", "org.springframework.data.annotation.Id");
    private static final Pattern ACCESSOR_PREFIX = Pattern.compile("^(get|set|with)(?=\\p{Lu})");
    /** Kotlin adds these to methods that involve value classes, or are internal. */
    private static final Pattern MANGLING = Pattern.compile("(?<=.)[-$].*");

    private final Map<String, PublicId> byName = new LinkedHashMap<>();
    private final Map<String, Class<?>> valueClasses = new HashMap<>();
    private final Set<String> fields = new HashSet<>();
    private final Set<String> getters = new HashSet<>();
    private final Set<String> setters = new HashSet<>();
    /** Of the constructors and factories that have the annotation. */
    private final Set<String> parameters = new HashSet<>();

    private @Nullable PublicId onClass;
    private @Nullable Key key;

    private PublicIdAnnotations() {}

    static PublicIdAnnotations of(Class<?> type) {
        PublicIdAnnotations annotations = new PublicIdAnnotations();
        withSupertypes(type).forEach(owner -> annotations.add(owner, type));
        if (annotations.onClass == null && (IdFormats.isTyped(type) || KotlinClasses.isValueClass(type))) {
            annotations.onClass =
                    annotations.byName.values().stream().findFirst().orElse(null);
        }
        return annotations;
    }

    /** Returns a class and all its supertypes, without those of the JDK. */
    public static Stream<Class<?>> withSupertypes(@Nullable Class<?> type) {
        if (type == null
                || type.isPrimitive()
                || type.isArray()
                || type.getClassLoader() == null
                || type.getClassLoader().equals(ClassLoader.getPlatformClassLoader())) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(PublicIdAnnotations::withSupertypes));
    }

    /** Finds the annotation also where it stands on one of the application's own. */
    public static @Nullable PublicId on(AnnotatedElement element) {
        return element.getDeclaredAnnotations().length == 0
                ? null
                : AnnotatedElementUtils.getMergedAnnotation(element, PublicId.class);
    }

    /**
     * Returns the property that a member stands for.
     *
     * @param index of the parameter, if the member is a constructor or a static factory
     */
    public static String nameOf(Member member, int index) {
        if (member instanceof Executable executable && isCreator(executable) && index >= 0) {
            String[] names = executable instanceof Method method
                    ? new DefaultParameterNameDiscoverer().getParameterNames(method)
                    : new DefaultParameterNameDiscoverer().getParameterNames((Constructor<?>) executable);
            return names == null || index >= names.length ? "parameter " + (index + 1) : names[index];
        }
        String name = MANGLING.matcher(member.getName()).replaceFirst("");
        return member instanceof Field
                ? name
                : StringUtils.uncapitalizeAsProperty(
                        ACCESSOR_PREFIX.matcher(name).replaceFirst(""));
    }

    /** Returns the annotation on the class. In a typed ID or a Kotlin value class, one on its value counts too. */
    public @Nullable PublicId onClass() {
        return onClass;
    }

    public Map<String, PublicId> byName() {
        return byName;
    }

    /** Returns the types of Kotlin properties that the JVM sees as a bare {@code long}. */
    public Map<String, Class<?>> valueClasses() {
        return valueClasses;
    }

    public @Nullable Key key() {
        return key;
    }

    /**
     * Tells whether an unannotated property may show the value of an annotated one under another name, as {@code getId()} does for a
     * field {@code orderId}: the annotated one has no way out of its own, and the other no source.
     */
    public boolean mayShow(String unannotated, String annotated) {
        return !getters.contains(annotated)
                && (fields.contains(annotated)
                        ? !fields.contains(unannotated)
                        : !setters.contains(annotated) && !parameters.contains(unannotated));
    }

    /** The same for the way in: an annotated field has no accessor or parameter of its name, and this property has no field. */
    public boolean mayTake(String unannotated) {
        return !fields.contains(unannotated)
                && byName.keySet().stream()
                        .anyMatch(annotated -> fields.contains(annotated)
                                && Stream.of(getters, setters, parameters)
                                        .noneMatch(names -> names.contains(annotated)));
    }

    /** Tells whether a name from JSON is that of an annotated property, or could be one that was renamed. */
    public boolean mayBeAnnotated(String name) {
        return byName.containsKey(name) || (!byName.isEmpty() && !fields.contains(name) && !getters.contains(name));
    }

    private void add(Class<?> owner, Class<?> type) {
        onClass = onClass == null ? on(owner) : onClass;
        try {
            valueClasses.putAll(KotlinClasses.valueClassesIn(owner));
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.add(addProperty(field, ResolvableType.forField(field, type)));
                }
            }
            for (Method method : owner.getDeclaredMethods()) {
                addMethod(method, type);
            }
            Stream.of(owner.getDeclaredConstructors()).forEach(this::addCreator);
        } catch (LinkageError | TypeNotPresentException e) {
            // It names a class that is absent, so neither Spring nor Jackson can bind it.
        }
    }

    private void addMethod(Method method, Class<?> type) {
        if (isCreator(method)) {
            if (method.getReturnType() == method.getDeclaringClass() || KotlinClasses.isValueClass(type)) {
                addCreator(method);
            }
        } else if (method.getParameterCount() == 0) {
            ResolvableType result = ResolvableType.forMethodReturnType(method, type);
            getters.add(addProperty(method, result));
            if (method.getName().equals("build")) {
                // A builder's methods stand for the properties of what it builds.
                PublicIdAnnotations built = new PublicIdAnnotations();
                withSupertypes(result.toClass()).forEach(built::addBuilt);
                built.byName.forEach(byName::putIfAbsent);
            }
        } else if (method.getParameterCount() == 1) {
            String name = nameOf(method, -1);
            setters.add(name);
            putIfFound(name, on(method));
            putIfFound(name, on(method.getParameters()[0]));
        }
    }

    private void addBuilt(Class<?> owner) {
        Stream.of(owner.getDeclaredFields()).forEach(field -> putIfFound(nameOf(field, -1), on(field)));
        Stream.of(owner.getDeclaredMethods()).forEach(method -> putIfFound(nameOf(method, -1), on(method)));
        Stream.of(owner.getDeclaredConstructors()).forEach(this::addCreator);
    }

    private <M extends Member & AnnotatedElement> String addProperty(M member, ResolvableType type) {
        String name = nameOf(member, -1);
        putIfFound(name, on(member));
        if (key == null
                && member.getDeclaredAnnotations().length > 0
                && KEY_ANNOTATIONS.stream().anyMatch(MergedAnnotations.from(member)::isPresent)) {
            key = new Key(name, valueClasses.getOrDefault(name, type.toClass()));
        }
        return name;
    }

    private void addCreator(Executable creator) {
        var all = creator.getParameters();
        if (Stream.of(all).anyMatch(parameter -> on(parameter) != null)) {
            for (int i = 0; i < all.length; i++) {
                String name = nameOf(creator, i);
                parameters.add(name);
                putIfFound(name, on(all[i]));
            }
        }
    }

    private void putIfFound(String name, @Nullable PublicId publicId) {
        if (publicId != null) {
            byName.putIfAbsent(name, publicId);
        }
    }

    private static boolean isCreator(Executable executable) {
        return executable instanceof Constructor<?> || Modifier.isStatic(executable.getModifiers());
    }
}
