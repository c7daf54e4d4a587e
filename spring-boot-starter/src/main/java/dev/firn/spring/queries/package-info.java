/** Typed IDs as parameters and results of Spring's JDBC classes, and in projections. Not API. */
@NullMarked
package dev.firn.spring.queries;

import org.jspecify.annotations.NullMarked;
