/** Health, metrics and the actuator endpoint. Not API. */
@NullMarked
package dev.firn.spring.operations;

import org.jspecify.annotations.NullMarked;
