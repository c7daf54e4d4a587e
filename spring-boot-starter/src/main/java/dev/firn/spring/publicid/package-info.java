/** What makes {@link dev.firn.spring.PublicId} work in Jackson and Spring MVC. Not API. */
@NullMarked
package dev.firn.spring.publicid;

import org.jspecify.annotations.NullMarked;
