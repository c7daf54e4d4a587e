package dev.firn.spring.json;

import dev.firn.TypedId;
import dev.firn.internal.json.StoredIds;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import org.jspecify.annotations.Nullable;

/** Whom a mapper with Firn's module serves, which decides the form of a public ID. An attribute of the mapper tells. */
enum Audience {
    /** Gets public text, and may send nothing else. */
    WEB(""),
    /** Gets public text, as a message may leave the company. Digits are read too, since other producers write those. */
    MESSAGES("messages"),
    /** Gets digits, so that nothing depends on a key. Public text is read too. */
    STORAGE(StoredIds.STORED);

    final String attribute;

    Audience(String attribute) {
        this.attribute = attribute;
    }

    static Audience of(@Nullable Object attribute) {
        return STORAGE.attribute.equals(attribute) ? STORAGE : MESSAGES.attribute.equals(attribute) ? MESSAGES : WEB;
    }

    /** Returns a {@code String} or a {@code Long}. */
    Object write(IdFormat format, Object id) {
        return this == STORAGE ? format.writeStored(id) : format.write(id);
    }

    /**
     * Reads a JSON value as {@code wanted}, which for a Kotlin value class may be its bare value.
     *
     * @param string null unless the value is one
     * @param digits null unless it is a whole number, or an object that holds one
     */
    Object read(IdFormat format, Class<?> wanted, @Nullable String string, @Nullable String digits) {
        String text = string != null ? string : digits != null ? digits : "";
        Object id =
                this != WEB ? format.readStored(text) : digits != null ? format.readNumber(text) : format.read(text);
        return IdFormats.isLong(wanted) && id instanceof TypedId typed ? typed.value() : id;
    }
}
