package dev.firn.internal.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Brings Firn's handlers to every mapper of Jackson 2 or 3 that meets a typed ID. The JVM skips an annotation whose class is
 * absent, so neither is needed. They are bundled here because a compiler that read them on {@code TypedId} would warn of that.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@JacksonAnnotationsInside
@com.fasterxml.jackson.databind.annotation.JsonSerialize(
        using = Jackson2Ids.Writer.class,
        keyUsing = Jackson2Ids.KeyWriter.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(
        using = Jackson2Ids.Reader.class,
        keyUsing = Jackson2Ids.KeyReader.class)
@tools.jackson.databind.annotation.JsonSerialize(
        using = Jackson3Ids.Writer.class,
        keyUsing = Jackson3Ids.KeyWriter.class)
@tools.jackson.databind.annotation.JsonDeserialize(
        using = Jackson3Ids.Reader.class,
        keyUsing = Jackson3Ids.KeyReader.class)
public @interface AsDigits {}
