/** What the application has declared to Hibernate, in annotations or XML. Not API. */
@NullMarked
package dev.firn.hibernate.wiring.declared;

import org.jspecify.annotations.NullMarked;
