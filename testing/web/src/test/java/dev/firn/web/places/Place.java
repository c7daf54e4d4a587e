package dev.firn.web.places;

/** A row of the manual's table. It sends an ID of one kind there and back, and tells in the manual's words what it saw. */
interface Place {
    String tryWith(Kind kind) throws Exception;
}
