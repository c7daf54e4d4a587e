/** Ways to make primary keys, run side by side. None of this is library API. */
@NullMarked
package dev.firn.examples.schemes;

import org.jspecify.annotations.NullMarked;
