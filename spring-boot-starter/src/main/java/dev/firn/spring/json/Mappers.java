package dev.firn.spring.json;

/** Fits the mappers of one generation of Jackson to an audience. Each method returns its argument if there is nothing to replace. */
interface Mappers {
    /** Tells whether an object is a mapper, a reader or a writer of this generation. */
    boolean isFittable(Object value);

    /** Tells whether an object is a mapper with the context's module, as Boot's own is. */
    boolean isTheContexts(Object value);

    /** Returns a mapper with the context's module, for a converter of the server. */
    Object forTheServer(Object value);

    /** Returns a copy of a mapper, a reader or a writer, unless it names its audience already. */
    Object copyFor(Audience audience, Object value);
}
