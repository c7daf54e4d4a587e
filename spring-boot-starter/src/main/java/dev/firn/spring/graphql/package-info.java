/** Typed and public IDs in the arguments and fields of Spring for GraphQL. Not API. */
@NullMarked
package dev.firn.spring.graphql;

import org.jspecify.annotations.NullMarked;
