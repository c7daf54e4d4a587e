/** Typed and public IDs in Spring Data REST. Not API. */
@NullMarked
package dev.firn.spring.rest;

import org.jspecify.annotations.NullMarked;
