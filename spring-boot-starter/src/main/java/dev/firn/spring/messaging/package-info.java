/** Typed and public IDs in the destinations and headers of STOMP and RSocket. Not API. */
@NullMarked
package dev.firn.spring.messaging;

import org.jspecify.annotations.NullMarked;
