package dev.firn.apps.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
public class Item {
    @Id
    @GeneratedValue(generator = "snowflake")
    public Long id;

    public String name = "item";

    public static Item withId(long id) {
        Item item = new Item();
        item.id = id;
        return item;
    }
}
