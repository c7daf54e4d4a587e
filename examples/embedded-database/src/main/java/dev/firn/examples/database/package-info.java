/** A database for trying the examples out. */
@NullMarked
package dev.firn.examples.database;

import org.jspecify.annotations.NullMarked;
