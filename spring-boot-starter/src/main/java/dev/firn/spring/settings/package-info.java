/** The {@code firn.*} properties, and how they are read and checked. Not API. */
@NullMarked
package dev.firn.spring.settings;

import org.jspecify.annotations.NullMarked;
