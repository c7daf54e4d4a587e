/** Firn's keys in Hibernate: write {@code @GeneratedValue(generator = "snowflake")} or {@link dev.firn.hibernate.SnowflakeId}. */
@NullMarked
package dev.firn.hibernate;

import org.jspecify.annotations.NullMarked;
