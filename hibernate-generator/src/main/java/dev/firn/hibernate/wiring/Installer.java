package dev.firn.hibernate.wiring;

import static java.util.stream.Collectors.toSet;

import dev.firn.TypedId;
import dev.firn.hibernate.wiring.Attribute.Role;
import dev.firn.hibernate.wiring.declared.Annotations;
import dev.firn.hibernate.wiring.declared.Sources;
import dev.firn.hibernate.wiring.typed.TypedIdTypes;
import dev.firn.hibernate.wiring.version.HibernateVersion;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import java.util.List;
import java.util.Set;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.SimpleValue;

/** Gives Firn's generator to the attributes that ask for it, and refuses those where Hibernate would not run it. */
final class Installer {
    private final InFlightMetadataCollector metadata;
    private final IdSource source;
    private final Selection selection;
    private final List<Attribute> attributes;
    private final Set<Class<?>> keyTypes;

    Installer(InFlightMetadataCollector metadata, Annotations annotations, Sources sources, IdSource source) {
        this.metadata = metadata;
        this.source = source;
        this.selection = new Selection(metadata, annotations, sources, source.settings());
        this.attributes = metadata.getEntityBindings().stream()
                .flatMap(entity -> Attributes.of(entity, annotations).stream())
                .toList();
        this.keyTypes = attributes.stream()
                .filter(this::isPartOfOwnEmbeddedKey)
                .map(Attribute::declarer)
                .collect(toSet());
    }

    void install() {
        attributes.forEach(Installer::checkTypedIds);
        List<Attribute> selected = attributes.stream()
                .filter(attribute -> !isReference(attribute) && selection.selects(attribute))
                .toList();
        StrayAnnotations.refuse(metadata.getEntityBindings(), attributes, selected);
        selected.forEach(this::install);
    }

    private static void checkTypedIds(Attribute attribute) {
        Attributes.contentsOf(attribute.value()).stream()
                .filter(BasicValue.class::isInstance)
                .flatMap(value -> TypedIdTypes.fault(value.getType()).stream())
                .forEach(fault -> {
                    throw attribute.refused("holds a typed ID. " + fault.problem(), fault.cure());
                });
    }

    private boolean isPartOfOwnEmbeddedKey(Attribute attribute) {
        return attribute.role() == Role.KEY_PART && attribute.steps().size() == 2 && !selection.isDerived(attribute);
    }

    /** The embeddable of a key is generated where it is the key. Anywhere else it points at a row. */
    private boolean isReference(Attribute attribute) {
        return attribute.steps().size() > 1
                && !isPartOfOwnEmbeddedKey(attribute)
                && (keyTypes.contains(attribute.declarer()) || TypedId.class.isAssignableFrom(attribute.declarer()));
    }

    private void install(Attribute attribute) {
        checkFillable(attribute);
        SnowflakeGenerator generator = new SnowflakeGenerator(source, attribute);
        source.expect(generator);
        if (attribute.role() == Role.COLUMN) {
            // Hibernate would find the null before ColumnFiller replaces it. The column keeps its constraint.
            attribute.steps().forEach(step -> step.setOptional(true));
        } else if (!installWholeRecord(generator)) {
            HibernateVersion.current().installGenerator((SimpleValue) attribute.value(), generator::adopt);
        }
    }

    /** Returns false if the attribute is not the only part of a key that is a record, or Hibernate needs no help with that. */
    private static boolean installWholeRecord(SnowflakeGenerator part) {
        Attribute attribute = part.attribute();
        Slot slot = new Slot(attribute.steps());
        return attribute.role() == Role.KEY_PART
                && attribute.declarer().isRecord()
                && attribute.entity().getIdentifier() instanceof Component key
                && key.getPropertySpan() == 1
                && HibernateVersion.current()
                        .installRecordGenerator(
                                key,
                                (session, entity) -> slot.with(null, part.forInsert(slot.of(entity), entity)),
                                part::adopt);
    }

    private void checkFillable(Attribute attribute) {
        if (attribute.role() == Role.ELEMENT) {
            throw attribute.refused(
                    "is in an element collection, where Hibernate generates nothing.",
                    "Make the element an entity, or remove the annotation and fill the attribute from an IdGenerator.");
        }
        if (attribute.role() == Role.NESTED_IN_KEY) {
            throw attribute.refused(
                    "is nested within a part of the key, where Hibernate generates nothing.",
                    "Make it a direct part of the key. If it refers to another row, remove the annotation.");
        }
        if (selection.isDerived(attribute)) {
            throw attribute.refused(
                    "takes its value from a @MapsId association, and cannot also be generated.",
                    "Remove the generator here, and keep it on the parent.");
        }
        if (attribute.role() == Role.COLUMN && !attribute.property().isInsertable()) {
            throw attribute.refused(
                    "is not insertable, so its ID would not be stored.", "Map it to an insertable column.");
        }
        if (attribute.property().equals(attribute.entity().getVersion())) {
            throw attribute.refused("is the @Version, which Hibernate counts.", "Give the ID an attribute of its own.");
        }
        if (attribute.role() == Role.COLUMN && !isInsertedAtOnce(attribute.entity())) {
            for (Collection collection : metadata.getCollectionBindings()) {
                if (joinsOn(collection, attribute)) {
                    throw attribute.refused(
                            "is filled at the insert, but " + collection.getRole() + " needs it before, to join on.",
                            "Join on the key, or remove the annotation and fill the attribute from an IdGenerator.");
                }
            }
        }
    }

    /** With an identity column, the insert does not wait for the flush. */
    private boolean isInsertedAtOnce(PersistentClass entity) {
        return attributes.stream()
                .filter(it -> it.role() == Role.KEY && it.entity().equals(entity.getRootClass()))
                .map(it -> it.annotation(GeneratedValue.class))
                .anyMatch(it -> it != null && it.strategy() == GenerationType.IDENTITY);
    }

    private static boolean joinsOn(Collection collection, Attribute attribute) {
        String joined = collection.getReferencedPropertyName();
        return joined != null
                && !collection.isInverse()
                && attribute.entity().getSubclassClosure().contains(collection.getOwner())
                && collection
                        .getOwner()
                        .getReferencedProperty(joined)
                        .getSelectables()
                        .containsAll(attribute.value().getSelectables());
    }
}
