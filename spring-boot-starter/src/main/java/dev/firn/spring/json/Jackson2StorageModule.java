package dev.firn.spring.json;

import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.firn.spring.json.Jackson2Texts.Decoder;
import dev.firn.spring.json.Jackson2Texts.KeyDecoder;
import dev.firn.spring.json.JsonRules.Part;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets a mapper that finds its modules by itself, as Hibernate's does, read public text into a {@code @PublicId Long}. A typed ID
 * brings its handlers along. This module comes last, so that it changes nothing beside the context's.
 */
public final class Jackson2StorageModule extends SimpleModule {
    private final JsonRules rules = new JsonRules(IdFormats.withoutKey());

    public Jackson2StorageModule() {
        super("firn-stored-ids");
    }

    @Override
    public void setupModule(SetupContext context) {
        context.appendAnnotationIntrospector(new Introspector());
    }

    private Optional<IdFormat> find(Annotated element, Part part) {
        return element instanceof AnnotatedMember member && member.getMember() != null
                ? Optional.ofNullable(rules.ofMarkedLong(Jackson2Module.describe(member), part))
                : Optional.empty();
    }

    private final class Introspector extends NopAnnotationIntrospector {
        @Override
        public @Nullable Object findDeserializer(Annotated element) {
            return find(element, Part.WHOLE)
                    .map(format -> new Decoder(format, Long.class, true))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findContentDeserializer(Annotated element) {
            return find(element, Part.CONTENT)
                    .map(format -> new Decoder(format, Long.class))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findKeyDeserializer(Annotated element) {
            return find(element, Part.KEY).map(KeyDecoder::new).orElse(null);
        }
    }
}
