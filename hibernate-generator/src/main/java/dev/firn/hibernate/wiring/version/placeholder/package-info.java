/**
 * Declares the generator's name to Hibernate 6.6. That version would otherwise reject the name beside {@code strategy =
 * IDENTITY} before Firn can say which entity it is on. The declaration generates nothing. Not API.
 */
@org.hibernate.annotations.GenericGenerator(
        name = "snowflake",
        strategy = "assigned",
        parameters = @org.hibernate.annotations.Parameter(name = "firn-placeholder", value = "true"))
@NullMarked
package dev.firn.hibernate.wiring.version.placeholder;

import org.jspecify.annotations.NullMarked;
