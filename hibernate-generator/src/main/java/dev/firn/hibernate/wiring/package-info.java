/** How Firn's generator gets into Hibernate's mappings and reaches its IDs. Not API. */
@NullMarked
package dev.firn.hibernate.wiring;

import org.jspecify.annotations.NullMarked;
