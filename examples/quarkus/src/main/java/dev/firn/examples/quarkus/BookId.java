package dev.firn.examples.quarkus;

import dev.firn.TypedId;

public record BookId(long value) implements TypedId {}
