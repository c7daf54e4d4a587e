package dev.firn.store;

/** Ways to break the protocol, each of which the simulator must catch. They live only in its store and harness. */
public enum Defect {
    NONE,
    MARK_WRITTEN_AFTER_USE,
    RELEASE_WITHOUT_SEALING,
    RELEASE_BELOW_MARK_FOUND,
    HOLDER_NOT_CHECKED,
    HOLDER_REUSED,
    CEILING_RAISED_BEFORE_COMMIT,
    RENEWAL_LOWERS_MARK,
    GUARD_DISABLED,
    /** After a failover, any holder that the surviving row names may renew, however close it was to being handed on. */
    SURVIVOR_ALWAYS_RENEWS
}
