/** Typed IDs in a Jackson mapper that has no module of Firn's. Only Jackson loads the classes here that need it. */
@NullMarked
package dev.firn.internal.json;

import org.jspecify.annotations.NullMarked;
