/** The lease store on PostgreSQL, over plain JDBC. Not API. */
@NullMarked
package dev.firn.postgres;

import org.jspecify.annotations.NullMarked;
