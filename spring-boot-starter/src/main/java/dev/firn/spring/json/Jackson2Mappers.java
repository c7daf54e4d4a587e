package dev.firn.spring.json;

import static dev.firn.internal.json.StoredIds.ATTRIBUTE;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.ContextAttributes;
import dev.firn.spring.text.IdFormats;
import java.util.function.Supplier;

record Jackson2Mappers(Supplier<IdFormats> formats) implements Mappers {
    @Override
    public boolean isFittable(Object value) {
        return value instanceof ObjectMapper || value instanceof ObjectReader || value instanceof ObjectWriter;
    }

    @Override
    public boolean isTheContexts(Object value) {
        return value instanceof ObjectMapper mapper
                && mapper.getRegisteredModuleIds().contains(JsonRules.MODULE_NAME);
    }

    /** The mapper itself is changed: it may be the application's bean, with which a controller also writes by hand. */
    @Override
    public Object forTheServer(Object value) {
        return value instanceof ObjectMapper mapper ? mapper.registerModule(new Jackson2Module(formats.get())) : value;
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
        ContextAttributes attributes = mapper.getSerializationConfig().getAttributes();
        return attributes.getAttribute(ATTRIBUTE) != null
                ? value
                : mapper.copy()
                        .registerModule(
                                audience == Audience.WEB
                                        ? new Jackson2Module(formats.get())
                                        : new Jackson2StorageModule())
                        .setDefaultAttributes(attributes.withSharedAttribute(ATTRIBUTE, audience.attribute));
    }
}
