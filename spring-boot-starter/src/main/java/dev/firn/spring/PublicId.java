package dev.firn.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Shows a {@code long}, or a collection of them, as a {@link dev.firn.PublicIds public ID}: in JSON, and in Spring MVC's
 * path variables and request parameters. Text that is no public ID gives status 400. Needs {@code firn.public-id.key}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface PublicId {
    /** The scope, such as the entity type. Changing it changes every public ID. */
    String value() default "";
}
