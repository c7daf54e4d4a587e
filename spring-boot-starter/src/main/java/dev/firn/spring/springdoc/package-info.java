/** Typed and public IDs in springdoc's OpenAPI document. Not API. */
@NullMarked
package dev.firn.spring.springdoc;

import org.jspecify.annotations.NullMarked;
