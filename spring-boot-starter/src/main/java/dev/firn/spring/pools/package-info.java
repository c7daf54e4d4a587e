/** Tells where and how a connection pool logs in, so that the lease can connect beside it. Not API. */
@NullMarked
package dev.firn.spring.pools;

import org.jspecify.annotations.NullMarked;
