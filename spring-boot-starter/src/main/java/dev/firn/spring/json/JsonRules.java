package dev.firn.spring.json;

import static dev.firn.spring.text.IdFormats.isLong;
import static dev.firn.spring.text.IdFormats.isTyped;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonTypeId;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.firn.spring.PublicId;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormat.Refused;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.PublicIdAnnotations;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what Jackson 2 and 3 convert. Each method returns null where Jackson is to be left alone.
 *
 * <p>What cannot be converted gets a format that fails on the first value. If finding a serializer failed instead, Spring MVC
 * would pass on to a converter without Firn's module, and show the raw ID.
 */
public record JsonRules(IdFormats formats) {
    static final String MODULE_NAME = "firn-public-ids";
    private static final String USE_TYPED = "Use a typed ID, with @PublicId on its class.";

    public enum Part {
        WHOLE,
        CONTENT,
        KEY
    }

    /** The application's own serializer for a typed ID stands, unless the type is public. */
    @Nullable
    IdFormat ofClass(Class<?> type, @Nullable PublicId mixedIn, boolean customized) {
        IdFormat format = mixedIn != null && isTyped(type) ? formats.of(type, mixedIn, type) : formats.of(type);
        return format != null && (format.isPublic() || !customized) ? format : null;
    }

    public @Nullable IdFormat of(JsonMember member, Part part) {
        PublicIdAnnotations annotations = formats.annotationsOf(member.member().getDeclaringClass());
        PublicId publicId = annotationOf(member, annotations);
        Class<?> valueClass = annotations.valueClasses().isEmpty()
                ? null
                : annotations.valueClasses().get(member.name());
        if (publicId == null) {
            return part != Part.WHOLE ? null : valueClass == null ? ofReference(member) : formats.of(valueClass);
        }
        Class<?> key = member.key();
        Class<?> content = member.content();
        // Jackson asks for no serializer of the elements in these cases.
        if (content == null || member.type() == long[].class || member.customized() || member.has(JsonValue.class)) {
            return part == Part.WHOLE
                    ? formats.of(valueClass == null ? member.type() : valueClass, publicId, member)
                    : null;
        }
        if (key != null && rank(key) == rank(content)) {
            return part == Part.WHOLE
                    ? new Refused("@PublicId is on " + member + ", a map whose IDs cannot be told.", USE_TYPED)
                    : null;
        }
        if (key != null && rank(key) > rank(content)) {
            return part == Part.KEY ? formats.of(key, publicId, member) : null;
        }
        return part == Part.CONTENT ? formats.of(content, publicId, member) : null;
    }

    /** For a mapper without the context's module: the format of a plain {@code long} that it may meet as public text. */
    @Nullable
    IdFormat ofMarkedLong(JsonMember member, Part part) {
        IdFormat format = of(member, part);
        Class<?> type = part == Part.KEY ? member.key() : part == Part.WHOLE ? member.type() : member.held();
        return format != null && format.isPublic() && !(format instanceof Refused) && type != null && isLong(type)
                ? format
                : null;
    }

    /** Tells whether the member is an entity's {@code @Id}, and has the annotation itself. */
    boolean isEntityKey(JsonMember member) {
        PublicIdAnnotations annotations = formats.annotationsOf(member.member().getDeclaringClass());
        PublicIdAnnotations.Key key = annotations.key();
        return key != null && key.name().equals(member.name()) && annotationOf(member, annotations) != null;
    }

    /** Returns the format of the property that {@code @JsonIdentityInfo} refers to objects by. */
    @Nullable
    IdFormat ofIdentity(JsonMember member) {
        IdFormat format = of(member, Part.WHOLE);
        return format == null ? formats.of(member.type()) : format;
    }

    /** Returns the format of a bare JSON value, for an annotated class that Jackson can construct from a {@code long}. */
    @Nullable
    IdFormat ofCreator(Class<?> type) {
        Set<PublicId> annotations =
                Set.copyOf(formats.annotationsOf(type).byName().values());
        if (annotations.size() > 1) {
            return new Refused(type.getName() + " has public IDs of several scopes.", "Send it as an object.");
        }
        return annotations.isEmpty()
                ? null
                : formats.of(long.class, annotations.iterator().next(), type);
    }

    /** For an annotated class that Jackson constructs from a collection or map, whose elements it reads past their annotation. */
    @Nullable
    IdFormat ofDelegate(Class<?> type, Stream<Class<?>> elements) {
        return elements.anyMatch(this::isRaw)
                ? new Refused(type.getName() + " has a public ID, and is constructed from a collection.", USE_TYPED)
                : null;
    }

    /** For a class that Jackson writes as a map's key by its {@code toString()}, or else by {@code accessor}. */
    @Nullable
    IdFormat ofKey(Class<?> type, @Nullable JsonMember accessor) {
        boolean raw = accessor == null
                ? !formats.annotationsOf(type).byName().isEmpty()
                : of(accessor, Part.WHOLE) != null || refusalOf(type, List.of(accessor), true) != null;
        return raw ? new Refused(type.getName() + " has a public ID, and is the key of a map.", USE_TYPED) : null;
    }

    /** Refuses a class if one of the members that Jackson uses could carry an annotated ID unconverted. */
    @Nullable
    IdFormat refusalOf(Class<?> type, List<JsonMember> members, boolean writing) {
        PublicIdAnnotations annotations = formats.annotationsOf(type);
        for (JsonMember member : members) {
            boolean converted =
                    annotationOf(member, formats.annotationsOf(member.member().getDeclaringClass())) != null;
            if (converted && member.has(JsonTypeId.class)) {
                return new Refused("@PublicId is on " + member + ", which is a type ID.", "Remove @JsonTypeId.");
            }
            if (!converted && annotations.byName().containsKey(member.name())) {
                return new Refused(
                        "@PublicId in " + type.getName() + " does not reach " + member + ".", "Annotate that too.");
            }
            if (!converted
                    && mayBeRawId(member)
                    && (writing ? mayShow(member, annotations, members) : mayTake(member, annotations, members))) {
                return new Refused(
                        member + " may carry the ID that has @PublicId under another name "
                                + annotations.byName().keySet() + ".",
                        "Annotate it too. If it is no ID, give it @JsonFormat(shape = NUMBER).");
            }
        }
        return null;
    }

    private static @Nullable PublicId annotationOf(JsonMember member, PublicIdAnnotations annotations) {
        PublicId own = member.annotation(PublicId.class);
        return own != null || annotations.byName().isEmpty()
                ? own
                : annotations.byName().get(member.name());
    }

    private static boolean mayShow(JsonMember member, PublicIdAnnotations annotations, List<JsonMember> members) {
        return member.has(JsonValue.class)
                || annotations.byName().keySet().stream()
                        .anyMatch(annotated -> annotations.mayShow(member.name(), annotated)
                                && !isUsed(annotated, annotations, members));
    }

    private static boolean mayTake(JsonMember member, PublicIdAnnotations annotations, List<JsonMember> members) {
        return annotations.mayTake(member.name())
                && !annotations.byName().keySet().stream()
                        .allMatch(annotated -> isUsed(annotated, annotations, members));
    }

    /** Jackson also links members of different names, by their name in JSON. */
    private static boolean isUsed(String annotated, PublicIdAnnotations annotations, List<JsonMember> members) {
        return members.stream()
                .anyMatch(member -> member.name().equals(annotated)
                        || (member.has(PublicId.class) && !annotations.byName().containsKey(member.name())));
    }

    private boolean mayBeRawId(JsonMember member) {
        JsonFormat shape = member.annotation(JsonFormat.class);
        return isRaw(member.held()) && (shape == null || !shape.shape().isNumeric());
    }

    private boolean isRaw(Class<?> type) {
        IdFormat format = formats.of(type);
        return isLong(type) || (format != null && !format.isPublic());
    }

    /** Where {@code @JsonIdentityInfo} is on the property that refers, Jackson writes the ID past every module. */
    private @Nullable IdFormat ofReference(JsonMember member) {
        JsonIdentityInfo identity = member.annotation(JsonIdentityInfo.class);
        return identity != null
                        && identity.generator() == ObjectIdGenerators.PropertyGenerator.class
                        && formats.annotationsOf(member.held()).mayBeAnnotated(identity.property())
                ? new Refused(
                        "@JsonIdentityInfo is on " + member + ", which refers to an object with a public ID.",
                        "Move it to the class " + member.held().getSimpleName() + ".")
                : null;
    }

    /** Of a map's keys and values, those that are more like an ID are meant. */
    private static int rank(Class<?> type) {
        return isTyped(type) ? 2 : isLong(type) ? 1 : 0;
    }
}
