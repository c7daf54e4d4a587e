package dev.firn.internal.store.postgres;

import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a driver or a pool has reported, with no password in it.
 *
 * @param state the SQLSTATE, or empty
 * @param said the first line of the message, as a sentence
 * @param chain the exception and its causes
 */
record DriverError(String state, String said, List<Throwable> chain) {
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)(?<=password=)[^&;\\s]+|(?<=://)[^/\\s]+:[^/\\s]+(?=@)");

    static DriverError of(Throwable failure) {
        List<Throwable> chain = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .toList();
        String state = "";
        String message = failure.toString();
        // A pool wraps the driver's error, so the innermost one with a state counts.
        for (Throwable link : chain) {
            if (link instanceof SQLException e && e.getSQLState() != null) {
                state = e.getSQLState();
                message = String.valueOf(e.getMessage());
            }
        }
        String line = message.lines().findFirst().orElse("").replaceFirst("\\.$", "");
        // "The connection attempt failed" does not say why.
        Throwable root = chain.get(chain.size() - 1);
        if (state.startsWith("08") && !(root instanceof SQLException)) {
            line += " (" + root.toString().lines().findFirst().orElse("") + ")";
        }
        return new DriverError(state, PASSWORD.matcher(line).replaceAll("***") + ".", chain);
    }

    /** Returns the exception, unless it would show a password. */
    @Nullable
    Throwable cause() {
        return chain.stream().anyMatch(link -> PASSWORD.matcher(link.toString()).find()) ? null : chain.get(0);
    }

    boolean has(Class<? extends Throwable> type) {
        return chain.stream().anyMatch(type::isInstance);
    }

    boolean mentions(String... words) {
        return Stream.of(words).anyMatch(said::contains);
    }

    /** The other side has closed the connection, as opposed to being silent. */
    boolean isDisconnection() {
        return (state.startsWith("08") || state.startsWith("57P")) && !has(SocketTimeoutException.class);
    }

    /** The server is there and has found fault with a statement, as opposed to the connection or its own resources. */
    boolean isAnAnswer() {
        return state.matches("(0A|2.|3.|4.|54|55|P0|XX)...");
    }

    /**
     * Bad data, a constraint, or a trigger that fails or names something missing. A duplicate is left out: two who create the
     * schema at once get one.
     */
    boolean willRecur() {
        return state.matches("(22|23|P0)...|42P01|3F000|42883") && !state.equals("23505");
    }

    /**
     * The server does not know a statement or a built-in function.
     *
     * @param begun whether it ran the first statement, which names nothing of Firn's
     */
    boolean isLackOfAFeature(boolean begun) {
        return switch (state) {
            case "0A000", "42601" -> true;
            case "42883" -> !begun || mentions(" pg_");
            case "42704", "22023" -> !begun;
            default -> false;
        };
    }
}
