package dev.firn.spring.json;

import dev.firn.spring.text.PublicIdAnnotations;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A field, accessor or parameter, in terms that Jackson 2 and 3 share.
 *
 * @param index of the parameter, or -1
 * @param annotations as Jackson has merged them, from mix-ins too
 * @param key the type of its keys, if it is a map
 * @param content the type of its elements or values, if it has any
 * @param customized whether the application names a serializer, deserializer or converter for the whole of it
 */
public record JsonMember(
        Member member,
        int index,
        Function<Class<? extends Annotation>, @Nullable Annotation> annotations,
        Class<?> type,
        @Nullable Class<?> key,
        @Nullable Class<?> content,
        boolean customized) {
    public String name() {
        return PublicIdAnnotations.nameOf(member, index);
    }

    public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
        return kind.cast(annotations.apply(kind));
    }

    boolean has(Class<? extends Annotation> kind) {
        return annotations.apply(kind) != null;
    }

    /** Returns the type of its elements, or else its own. */
    public Class<?> held() {
        return content == null ? type : content;
    }

    @Override
    public String toString() {
        return member.getDeclaringClass().getName() + "." + name();
    }
}
