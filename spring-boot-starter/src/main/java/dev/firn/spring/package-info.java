/** Firn in Spring Boot: one {@link dev.firn.IdGenerator} bean, handed to Hibernate. */
@NullMarked
package dev.firn.spring;

import org.jspecify.annotations.NullMarked;
