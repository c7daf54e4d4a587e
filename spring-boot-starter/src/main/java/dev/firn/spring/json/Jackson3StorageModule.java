package dev.firn.spring.json;

import dev.firn.spring.json.Jackson3Texts.Decoder;
import dev.firn.spring.json.Jackson3Texts.KeyDecoder;
import dev.firn.spring.json.JsonRules.Part;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.module.SimpleModule;

/**
 * Lets a mapper that finds its modules by itself, as Hibernate's does, read public text into a {@code @PublicId Long}. A typed ID
 * brings its handlers along. In Boot's mapper, the context's module replaces this one, as they have one name.
 */
public final class Jackson3StorageModule extends SimpleModule {
    private final JsonRules rules = new JsonRules(IdFormats.withoutKey());

    public Jackson3StorageModule() {
        super(JsonRules.MODULE_NAME);
    }

    @Override
    public void setupModule(SetupContext context) {
        if (context.getOwner() instanceof MapperBuilder<?, ?> builder
                && UnboundMappers.isForTheWeb(type -> builder.mixInHandler().findMixInClassFor(type) != null)) {
            new Jackson3Module(rules.formats(), StoredKeys.NEVER).setupModule(context);
        }
        context.appendAnnotationIntrospector(new Introspector());
        context.insertAnnotationIntrospector(new NoOwnForms());
    }

    private Optional<IdFormat> find(Annotated element, Part part) {
        return element instanceof AnnotatedMember member && member.getMember() != null
                ? Optional.ofNullable(rules.ofMarkedLong(Jackson3Module.describe(member), part))
                : Optional.empty();
    }

    /** What such a mapper has stored is digits, also for a class with a {@code @JsonValue}, and must be read as that. */
    private static final class NoOwnForms extends NopAnnotationIntrospector {
        @Override
        public @Nullable Boolean hasAsValue(MapperConfig<?> config, Annotated element) {
            boolean ofTypedId =
                    element instanceof AnnotatedMember member && IdFormats.isTyped(member.getDeclaringClass());
            return ofTypedId ? false : null;
        }
    }

    private final class Introspector extends NopAnnotationIntrospector {
        @Override
        public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.WHOLE)
                    .map(format -> new Decoder(format, Long.class))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findContentDeserializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.CONTENT)
                    .map(format -> new Decoder(format, Long.class))
                    .orElse(null);
        }

        @Override
        public @Nullable Object findKeyDeserializer(MapperConfig<?> config, Annotated element) {
            return find(element, Part.KEY).map(KeyDecoder::new).orElse(null);
        }
    }
}
