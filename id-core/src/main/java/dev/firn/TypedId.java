package dev.firn;

import dev.firn.internal.json.AsDigits;
import java.io.Serializable;

/**
 * An ID with a type of its own: a {@code bigint} in the database, and a string in JSON and URLs.
 *
 * <pre>{@code
 * record OrderId(long value) implements TypedId {}
 * }</pre>
 *
 * <p>The type is a record, a class, or a Kotlin data or value class, with a constructor of any visibility that takes just
 * the value. That constructor may reject a value by throwing. Firn calls it only with values that were generated, stored
 * or received, and an absent ID is {@code null}. A typed ID is generated only where a mapping asks for that; anywhere
 * else it is a reference.
 *
 * <p>Any mapper of Jackson 2 or 3 writes it as a string of digits, with no module, and reads that, a whole number, or
 * {@code {"value": n}}.
 */
@AsDigits
public interface TypedId extends Serializable {
    /** Returns the value that this ID was constructed with. */
    long value();
}
