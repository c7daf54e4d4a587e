/** Firn with Hibernate alone. */
@NullMarked
package dev.firn.examples.plain;

import org.jspecify.annotations.NullMarked;
