package dev.firn.examples.plain;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
class Book {
    @Id
    @GeneratedValue(generator = "snowflake")
    long id;

    String title = "";
}
