/** Typed and public IDs in Jackson 2 and 3. Not API. */
@NullMarked
package dev.firn.spring.json;

import org.jspecify.annotations.NullMarked;
