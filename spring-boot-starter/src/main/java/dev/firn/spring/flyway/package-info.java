/** Migrates the lease schema with Flyway, where the application has it. Not API. */
@NullMarked
package dev.firn.spring.flyway;

import org.jspecify.annotations.NullMarked;
