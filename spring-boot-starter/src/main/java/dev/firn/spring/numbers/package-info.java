/** Makes strings of the numbers in JSON responses that JavaScript would round. */
@NullMarked
package dev.firn.spring.numbers;

import org.jspecify.annotations.NullMarked;
