/** A Quarkus service whose keys come from Firn. */
@NullMarked
package dev.firn.examples.quarkus;

import org.jspecify.annotations.NullMarked;
