package dev.firn;

import java.time.Instant;

/**
 * The fields of an ID.
 *
 * @param timestamp the start of the tick in which the ID was minted
 */
public record DecodedId(Instant timestamp, int datacenterId, int workerId, int sequence) {}
