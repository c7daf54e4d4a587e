package dev.firn.hibernate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fills a {@code Long}, {@code long} or {@code String} attribute with a new ID when its entity is inserted. The attribute
 * may be the key, a part of a composite key, or any other column.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface SnowflakeId {
    /** Whether a value that is already set is kept, as for an import. Otherwise it is an error; it is never replaced. */
    boolean keepPreset() default false;
}
