package dev.firn.spring.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.spring.PublicId;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;

class IdFormatsTest {
    /** As the key annotations of some Spring Data modules are. */
    @Id
    @Retention(RetentionPolicy.RUNTIME)
    @interface NodeKey {}

    record Person(@NodeKey @PublicId("person") Long id) {}

    @Test
    void anAnnotationThatIsComposedOfIdMakesTheKey() {
        assertThat(IdFormats.withoutKey().ofKey(Person.class)).matches(IdFormat::isPublic);
    }
}
