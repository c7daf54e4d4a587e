/** The starter's routes as a service of their own. */
@NullMarked
package dev.firn.examples.service;

import org.jspecify.annotations.NullMarked;
