package dev.firn.spring.kotlin;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KType;
import kotlin.reflect.full.KClasses;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;

/** Kotlin compiles a value class to its bare value in fields and signatures, where only Kotlin's reflection still knows it. */
public final class KotlinClasses {
    private KotlinClasses() {}

    public static boolean isValueClass(Class<?> type) {
        return KotlinDetector.isKotlinPresent() && KotlinDetector.isInlineClass(type);
    }

    public static Map<String, Class<?>> valueClassesIn(Class<?> owner) {
        return isKotlin(owner)
                        && !owner.isSynthetic()
                        && Stream.of(owner.getDeclaredMethods())
                                .anyMatch(method -> method.getName().contains("-"))
                ? Reflection.properties(owner)
                : Map.of();
    }

    /** Returns the value class that a parameter is declared as, if any. */
    public static @Nullable Class<?> valueClassOf(Executable member, int index) {
        return index >= 0
                        && isKotlin(member.getDeclaringClass())
                        && ClassUtils.isAssignable(Long.class, member.getParameterTypes()[index])
                ? Reflection.parameter(member, index)
                : null;
    }

    /** Returns the value class that a function is declared to return, if any. */
    public static @Nullable Class<?> valueClassOfResult(Method method) {
        return isKotlin(method.getDeclaringClass()) ? Reflection.result(method) : null;
    }

    private static boolean isKotlin(Class<?> type) {
        return KotlinDetector.isKotlinReflectPresent() && KotlinDetector.isKotlinType(type);
    }

    /** Loaded only where there is Kotlin. */
    private static final class Reflection {
        static Map<String, Class<?>> properties(Class<?> owner) {
            Map<String, Class<?>> found = new HashMap<>();
            for (var property : KClasses.getDeclaredMemberProperties(JvmClassMappingKt.getKotlinClass(owner))) {
                Method getter = ReflectJvmMapping.getJavaGetter(property);
                Class<?> type = valueClass(property.getReturnType());
                if (type != null && (getter == null || getter.getReturnType() != type)) {
                    found.put(property.getName(), type);
                }
            }
            return found;
        }

        static @Nullable Class<?> parameter(Executable member, int index) {
            KFunction<?> function = member instanceof Method method
                    ? ReflectJvmMapping.getKotlinFunction(method)
                    : ReflectJvmMapping.getKotlinFunction((Constructor<?>) member);
            List<KParameter> parameters = function == null
                    ? List.of()
                    : function.getParameters().stream()
                            .filter(parameter -> parameter.getKind() != KParameter.Kind.INSTANCE)
                            .toList();
            return index < parameters.size() ? valueClass(parameters.get(index).getType()) : null;
        }

        static @Nullable Class<?> result(Method method) {
            KFunction<?> function = ReflectJvmMapping.getKotlinFunction(method);
            return function == null ? null : valueClass(function.getReturnType());
        }

        private static @Nullable Class<?> valueClass(KType type) {
            return type.getClassifier() instanceof KClass<?> named && named.isValue()
                    ? JvmClassMappingKt.getJavaClass(named)
                    : null;
        }
    }
}
