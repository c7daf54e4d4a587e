/** What Firn's Hibernate and Spring modules share. Not API. */
@NullMarked
package dev.firn.integration;

import org.jspecify.annotations.NullMarked;
