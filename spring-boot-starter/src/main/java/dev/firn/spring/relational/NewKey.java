package dev.firn.spring.relational;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/**
 * The key that a mutable aggregate gets at its first save, which must be taken back if no row comes of it. With its key, an aggregate
 * passes for a stored one. A retry would then update no row, which Spring Data may report as success.
 */
public final class NewKey {
    private final RelationalPersistentEntity<?> entity;

    /** Weak, so that an import in one transaction need not fit in memory. */
    private final WeakReference<Object> aggregate;

    private final @Nullable Object unsetKey;
    private final @Nullable Object firstVersion;

    /** Notes the state of an aggregate that has no key yet. */
    NewKey(RelationalPersistentEntity<?> entity, Object aggregate) {
        this.entity = entity;
        this.aggregate = new WeakReference<>(aggregate);
        PersistentPropertyAccessor<Object> accessor = entity.getPropertyAccessor(aggregate);
        RelationalPersistentProperty version = entity.getVersionProperty();
        unsetKey = accessor.getProperty(entity.getRequiredIdProperty());
        firstVersion = version == null ? null : accessor.getProperty(version);
    }

    public void takeBack() {
        Object held = aggregate.get();
        if (held == null) {
            return;
        }
        PersistentPropertyAccessor<Object> accessor = entity.getPropertyAccessor(held);
        accessor.setProperty(entity.getRequiredIdProperty(), unsetKey);
        // Spring Data sets it before the insert, and then goes by it to tell a new aggregate.
        RelationalPersistentProperty version = entity.getVersionProperty();
        if (version != null) {
            accessor.setProperty(version, firstVersion);
        }
    }

    boolean isForgotten() {
        return aggregate.refersTo(null);
    }
}
