package dev.firn.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Shows an ID as a {@link dev.firn.PublicIds public ID}: in JSON, path variables, request parameters and forms. Text that is no
 * public ID gives status 400. Needs {@code firn.public-id.key} or a ring of keys.
 *
 * <p>It goes on a property or parameter that holds a {@code long}, a {@code Long}, a {@link dev.firn.TypedId} or a collection of
 * them. On the class of a typed ID, it applies wherever that type is used without an annotation of its own. Where it cannot take
 * effect, the result is an error and not the raw ID.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface PublicId {
    /** The scope, such as the entity type. Changing it changes every public ID. */
    String value() default "";

    /**
     * What the text begins with, before an underscore: 1 to 12 of the letters {@code a-z}, or nothing. Text without the prefix is
     * still read, so adding one breaks no link. Two scopes may not share a prefix.
     */
    String prefix() default "";
}
