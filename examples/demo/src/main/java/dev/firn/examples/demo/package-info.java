/** Two instances of the orders example on one database. */
@NullMarked
package dev.firn.examples.demo;

import org.jspecify.annotations.NullMarked;
