/** What Firn needs under Spring's ahead-of-time processing: conditions that wait for the start, and hints. Not API. */
@NullMarked
package dev.firn.spring.aot;

import org.jspecify.annotations.NullMarked;
