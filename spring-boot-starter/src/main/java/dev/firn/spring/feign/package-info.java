/** Typed and public IDs in the URLs and headers of Spring Cloud OpenFeign. Not API. */
@NullMarked
package dev.firn.spring.feign;

import org.jspecify.annotations.NullMarked;
