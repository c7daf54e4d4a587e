package dev.firn.internal.connect;

/** The result of a login: a connection, where it leads, and when it came. */
record Arrival(Loan loan, Destination destination, long arrivedNanos) {}
