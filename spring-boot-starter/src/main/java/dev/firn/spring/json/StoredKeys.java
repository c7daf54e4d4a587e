package dev.firn.spring.json;

/** A bean by which a library says that it writes an entity's stored, raw key into JSON, which it then has Jackson read. */
@FunctionalInterface
public interface StoredKeys {
    StoredKeys NEVER = () -> false;

    /** Tells whether that may be so on this thread now. If it is, a key that a client has sent must have no effect. */
    boolean areBeingRead();
}
