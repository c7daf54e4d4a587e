/** What only Kotlin's reflection knows about value classes. Not API. */
@NullMarked
package dev.firn.spring.kotlin;

import org.jspecify.annotations.NullMarked;
