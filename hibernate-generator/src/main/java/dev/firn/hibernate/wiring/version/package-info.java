/** All that differs between Hibernate's major versions, behind one interface. Not API. */
@NullMarked
package dev.firn.hibernate.wiring.version;

import org.jspecify.annotations.NullMarked;
