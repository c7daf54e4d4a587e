package dev.firn.hibernate.wiring;

import org.hibernate.boot.Metadata;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.EventType;
import org.hibernate.generator.Generator;
import org.hibernate.id.IdentifierGenerationException;
import org.hibernate.id.IdentifierGenerator;
import org.jspecify.annotations.Nullable;

/** The generator of one attribute. It runs before the INSERT, so JDBC batching stays on. */
final class SnowflakeGenerator implements IdentifierGenerator {
    private final IdSource source;
    private final Attribute attribute;
    private final boolean keepsPreset;
    private final boolean asText;
    private volatile boolean adopted;

    SnowflakeGenerator(IdSource source, Attribute attribute, boolean keepsPreset) {
        this.source = source;
        this.attribute = attribute;
        this.keepsPreset = keepsPreset;
        this.asText = attribute.type() == String.class;
    }

    /** Called when Hibernate asks for the attribute's generator. */
    Generator adopt() {
        adopted = true;
        return this;
    }

    /** The hooks are internal to Hibernate, and a version that ignored them would quietly use a sequence. */
    void checkAdopted() {
        if (!adopted) {
            throw attribute.refused(
                    "was not given Firn's generator by Hibernate " + org.hibernate.Version.getVersionString() + ".",
                    "Use Hibernate 6.6 to 7.4, or a newer Firn.");
        }
    }

    boolean isIn(Metadata metadata) {
        return attribute
                .entity()
                .equals(metadata.getEntityBinding(attribute.entity().getEntityName()));
    }

    /** Hibernate shows a part of a key its current value only if this is true. */
    @Override
    public boolean allowAssignedIdentifiers() {
        return keepsPreset || attribute.role() == Attribute.Role.KEY_PART;
    }

    @Override
    public Object generate(SharedSessionContractImplementor session, @Nullable Object entity) {
        return generate(session, entity, null, EventType.INSERT);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session,
            @Nullable Object entity,
            @Nullable Object currentValue,
            EventType event) {
        // A stateless session would overwrite a preset key without a word, so look at the entity itself.
        Object preset = attribute.role() == Attribute.Role.KEY && entity != null
                ? session.getEntityPersister(null, entity).getIdentifier(entity, session)
                : currentValue;
        if (preset == null || preset.equals(0L)) {
            long id = source.next();
            return asText ? (Object) Long.toString(id) : (Object) id;
        }
        if (!keepsPreset) {
            throw new IdentifierGenerationException(attribute + " is already " + preset
                    + ", but Firn generates it. Leave it unset, or keep preset values with "
                    + "@SnowflakeId(keepPreset = true) or firn.keep-preset-ids=true.");
        }
        return preset;
    }
}
