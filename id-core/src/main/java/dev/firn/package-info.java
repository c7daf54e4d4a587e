/** Layouts, generators and the lease protocol. Start at {@link dev.firn.Firn}. */
@NullMarked
package dev.firn;

import org.jspecify.annotations.NullMarked;
