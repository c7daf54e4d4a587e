/** Keys from before Firn: which those are, and the links that still carry them. Not API. */
@NullMarked
package dev.firn.spring.oldkeys;

import org.jspecify.annotations.NullMarked;
