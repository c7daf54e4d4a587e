package dev.firn.examples.orders;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;

@PublicId(value = "order", prefix = "ord")
record OrderId(long value) implements TypedId {}
