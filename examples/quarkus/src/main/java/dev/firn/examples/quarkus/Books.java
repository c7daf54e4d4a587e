package dev.firn.examples.quarkus;

import dev.firn.IdGenerator;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

@Path("/")
public class Books {
    private final EntityManager entities;
    private final IdGenerator ids;

    Books(EntityManager entities, IdGenerator ids) {
        this.entities = entities;
        this.ids = ids;
    }

    @POST
    @Path("books")
    @Transactional
    public Book add(String title) {
        Book book = new Book();
        book.title = title;
        entities.persist(book);
        return book;
    }

    /** An ID for something that is no entity. */
    @POST
    @Path("tickets")
    public String ticket() {
        return Long.toString(ids.next());
    }
}
