package dev.firn.examples.quarkus;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

@Entity
public class Book {
    @Id
    @GeneratedValue(generator = "snowflake")
    public @Nullable BookId id;

    public String title = "";
}
