/** Keys and typed IDs in Spring Data R2DBC. Not API. */
@NullMarked
package dev.firn.spring.r2dbc;

import org.jspecify.annotations.NullMarked;
