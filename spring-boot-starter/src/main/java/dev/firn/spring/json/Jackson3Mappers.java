package dev.firn.spring.json;

import static dev.firn.internal.json.StoredIds.ATTRIBUTE;

import dev.firn.spring.text.IdFormats;
import java.util.function.Supplier;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.ContextAttributes;
import tools.jackson.databind.cfg.MapperBuilder;

record Jackson3Mappers(Supplier<IdFormats> formats) implements Mappers {
    @Override
    public boolean isFittable(Object value) {
        return value instanceof ObjectMapper || value instanceof ObjectReader || value instanceof ObjectWriter;
    }

    @Override
    public boolean isTheContexts(Object value) {
        return value instanceof ObjectMapper mapper
                && mapper.registeredModules().stream().anyMatch(Jackson3Module.class::isInstance);
    }

    @Override
    public Object forTheServer(Object value) {
        return value instanceof ObjectMapper && !isTheContexts(value) ? copyFor(Audience.WEB, value) : value;
    }

    @Override
    public Object copyFor(Audience audience, Object value) {
        if (value instanceof ObjectReader reader && reader.getAttributes().getAttribute(ATTRIBUTE) == null) {
            return reader.withAttribute(ATTRIBUTE, audience.attribute);
        }
        if (value instanceof ObjectWriter writer && writer.getAttributes().getAttribute(ATTRIBUTE) == null) {
            return writer.withAttribute(ATTRIBUTE, audience.attribute);
        }
        if (!(value instanceof ObjectMapper mapper)) {
            return value;
        }
        ContextAttributes attributes = mapper.serializationConfig().getAttributes();
        if (attributes.getAttribute(ATTRIBUTE) != null) {
            return value;
        }
        MapperBuilder<?, ?> copy = mapper.rebuild();
        if (!isTheContexts(mapper)) {
            copy.addModule(
                    audience == Audience.WEB
                            ? new Jackson3Module(formats.get(), StoredKeys.NEVER)
                            : new Jackson3StorageModule());
        }
        return copy.defaultAttributes(attributes.withSharedAttribute(ATTRIBUTE, audience.attribute))
                .build();
    }
}
