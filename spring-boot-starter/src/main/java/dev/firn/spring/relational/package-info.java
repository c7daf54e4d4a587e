/** What Spring Data JDBC and R2DBC share: filling the IDs of an aggregate, and typed IDs as columns. Not API. */
@NullMarked
package dev.firn.spring.relational;

import org.jspecify.annotations.NullMarked;
