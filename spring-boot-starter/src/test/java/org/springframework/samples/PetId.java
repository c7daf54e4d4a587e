package org.springframework.samples;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;

/** An application's class in a package that looks like the framework's. */
@PublicId("order")
public record PetId(long value) implements TypedId {}
