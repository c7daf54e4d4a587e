/** A small order service. */
@NullMarked
package dev.firn.examples.orders;

import org.jspecify.annotations.NullMarked;
