/** What the lease protocol needs from a database, in plain numbers. Not API. */
@NullMarked
package dev.firn.store;

import org.jspecify.annotations.NullMarked;
