package dev.firn.spring.database;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/** Its presence tells that the context is a test slice with a database. Only those import it. */
@AutoConfiguration
final class TestSliceAutoConfiguration {}
