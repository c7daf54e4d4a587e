package dev.firn.web.places;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.web.Site;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/** The kinds of ID, which are the columns of the manual's table. Each has a record that carries one. */
enum Kind {
    PLAIN(new Plain(Kind.RAW)),
    TYPED(new Typed(new CrateId(Kind.RAW))),
    MARKED(new Marked(Kind.RAW)),
    HIDDEN(new Hidden(new OrderId(Kind.RAW)));

    static final long RAW = 419565568;
    static final String UNPREFIXED = Site.text("order", RAW);
    static final String TEXT = "ord_" + UNPREFIXED;

    public record CrateId(long value) implements TypedId {}

    @PublicId(value = "order", prefix = "ord")
    public record OrderId(long value) implements TypedId {}

    public interface Carrier extends Serializable {
        Object id();
    }

    public record Plain(Long id) implements Carrier {}

    public record Typed(CrateId id) implements Carrier {}

    public record Marked(
            @PublicId(value = "order", prefix = "ord") Long id) implements Carrier {}

    public record Hidden(OrderId id) implements Carrier {}

    @SuppressWarnings("ImmutableEnumChecker") // The carriers are records of IDs.
    final Carrier carrier;

    Kind(Carrier carrier) {
        this.carrier = carrier;
    }

    Object id() {
        return carrier.id();
    }

    Class<? extends Carrier> type() {
        return carrier.getClass();
    }

    /** Returns the name of its routes, fields and columns. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isPublic() {
        return this == MARKED || this == HIDDEN;
    }

    boolean isTyped() {
        return id() instanceof TypedId;
    }

    String onTheWeb() {
        return isPublic() ? TEXT : "" + RAW;
    }

    /** Returns its JSON value in storage. */
    String stored() {
        return isTyped() ? "\"" + RAW + "\"" : "" + RAW;
    }

    /** Returns the JSON values with digits that any release has written for it. */
    List<String> digitForms() {
        return isTyped()
                ? List.of("\"" + RAW + "\"", "" + RAW, "{\"value\":" + RAW + "}")
                : List.of("\"" + RAW + "\"", "" + RAW);
    }

    /** Names the form of the ID in some text, in the manual's words. */
    static String formIn(String text) {
        if (text.contains("value")) {
            return text.contains("Id[") || text.contains("Id%5B") ? "`toString()`" : "an object";
        }
        return text.contains("" + RAW) ? "digits" : text.contains(TEXT) ? "public text" : "unknown: " + text;
    }
}
