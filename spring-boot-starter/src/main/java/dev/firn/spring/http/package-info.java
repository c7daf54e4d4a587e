/** The routes under {@code /v1/ids}. Not API. */
@NullMarked
package dev.firn.spring.http;

import org.jspecify.annotations.NullMarked;
