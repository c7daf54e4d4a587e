package dev.firn.hibernate.wiring;

import dev.firn.IdGenerationException;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.hibernate.wiring.Attribute.Role;
import dev.firn.internal.AttributeValues;
import dev.firn.internal.settings.Setting;
import java.util.function.LongFunction;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.EventType;
import org.hibernate.id.BulkInsertionCapableIdentifierGenerator;
import org.hibernate.id.IdentifierGenerationException;
import org.hibernate.id.IdentifierGenerator;
import org.jspecify.annotations.Nullable;

/** The generator of one attribute. It runs before the INSERT, so JDBC batching stays on. */
final class SnowflakeGenerator implements IdentifierGenerator, BulkInsertionCapableIdentifierGenerator {
    private final IdSource source;
    private final Attribute attribute;
    private final Placeholders placeholders;
    private final boolean keepsPreset;
    private final LongFunction<?> asAttribute;
    private volatile boolean adopted;

    SnowflakeGenerator(IdSource source, Attribute attribute) {
        SnowflakeId annotation = attribute.annotation(SnowflakeId.class);
        this.source = source;
        this.attribute = attribute;
        this.placeholders = new Placeholders(attribute);
        this.keepsPreset =
                source.settings().isOn(Setting.KEEP_PRESET_IDS) || (annotation != null && annotation.keepPreset());
        this.asAttribute = conversionFor(attribute);
    }

    private static LongFunction<?> conversionFor(Attribute attribute) {
        try {
            return AttributeValues.conversionTo(attribute.type());
        } catch (IllegalArgumentException e) {
            throw e.getCause() instanceof IdGenerationException fault
                    ? attribute.refused("holds a typed ID. " + fault.problem(), fault.cure())
                    : e;
        }
    }

    Attribute attribute() {
        return attribute;
    }

    /** Called when the generator is taken into use. */
    SnowflakeGenerator adopt() {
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
        return keepsPreset || attribute.role() == Role.KEY_PART;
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
        return forInsert(
                attribute.role() == Role.KEY && entity != null
                        ? session.getEntityPersister(attribute.entity().getEntityName(), entity)
                                .getIdentifier(entity, session)
                        : currentValue,
                entity);
    }

    boolean isUnset(@Nullable Object value, Object entity) {
        return placeholders.isUnset(value, entity);
    }

    /** Returns a new ID, or the preset value where that may be kept. */
    Object forInsert(@Nullable Object preset, @Nullable Object entity) {
        if (keepsPreset && preset != null && placeholders.isAmbiguous(preset, entity)) {
            throw new IdentifierGenerationException(attribute
                    + " is -1, which may be a preset to keep, or a default value that Kotlin hides from Hibernate. "
                    + "Make its default null or 0. Insert a row that really has the value -1 with SQL.");
        }
        if (preset == null || placeholders.isUnset(preset, entity)) {
            return asAttribute.apply(source.next());
        }
        if (!keepsPreset) {
            throw new IdentifierGenerationException(attribute + " is already " + preset
                    + ", but Firn generates it. Leave it unset. If it is a real ID, as in an import, keep it with "
                    + "@SnowflakeId(keepPreset = true) or firn.keep-preset-ids=true.");
        }
        return preset;
    }

    /** The schema's name has passed a check that admits no quote. */
    @Override
    public String determineBulkInsertionIdentifierGenerationSelectFragment(SqlStringGenerationContext context) {
        if (!source.settings().isOn(Setting.SQL_MINTING)) {
            throw new IdGenerationException(
                    attribute + " would have to be minted by the database, but firn.sql-minting is false.",
                    "Set firn.sql-minting=true, or persist the entities one by one.",
                    null);
        }
        return '"' + source.settings().get(Setting.SCHEMA, String.class) + "\".next_id()";
    }
}
