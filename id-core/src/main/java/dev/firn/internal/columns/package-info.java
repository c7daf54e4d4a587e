/** The check, at a start, that the application's columns can hold IDs. */
@NullMarked
package dev.firn.internal.columns;

import org.jspecify.annotations.NullMarked;
