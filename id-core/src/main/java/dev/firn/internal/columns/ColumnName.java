package dev.firn.internal.columns;

/** A column as a statement would name it: the table with any schema, and each part with any quotes. */
public record ColumnName(String table, String column) {}
