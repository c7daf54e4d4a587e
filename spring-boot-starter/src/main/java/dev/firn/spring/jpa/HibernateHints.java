package dev.firn.spring.jpa;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;

/** What a native image could not find by itself. */
public final class HibernateHints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.reflection()
                .registerType(
                        TypeReference.of("dev.firn.hibernate.wiring.FirnExtension"),
                        MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS)
                .registerType(
                        TypeReference.of("dev.firn.hibernate.wiring.HqlInsertCheck"),
                        MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        for (String type : List.of(
                "org.hibernate.mapping.SimpleValue",
                "jakarta.persistence.SequenceGenerator",
                "jakarta.persistence.TableGenerator")) {
            hints.reflection().registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
