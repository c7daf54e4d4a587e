/** Typed and public IDs in the URLs and forms of Spring MVC and WebFlux. Not API. */
@NullMarked
package dev.firn.spring.web;

import org.jspecify.annotations.NullMarked;
