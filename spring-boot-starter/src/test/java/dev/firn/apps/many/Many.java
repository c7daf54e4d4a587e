package dev.firn.apps.many;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;

/** Thirty entity types. */
@MappedSuperclass
public abstract class Many {
    @Id
    @GeneratedValue(generator = "snowflake")
    public Long id;

    @Entity(name = "E1")
    public static class E1 extends Many {}

    @Entity(name = "E2")
    public static class E2 extends Many {}

    @Entity(name = "E3")
    public static class E3 extends Many {}

    @Entity(name = "E4")
    public static class E4 extends Many {}

    @Entity(name = "E5")
    public static class E5 extends Many {}

    @Entity(name = "E6")
    public static class E6 extends Many {}

    @Entity(name = "E7")
    public static class E7 extends Many {}

    @Entity(name = "E8")
    public static class E8 extends Many {}

    @Entity(name = "E9")
    public static class E9 extends Many {}

    @Entity(name = "E10")
    public static class E10 extends Many {}

    @Entity(name = "E11")
    public static class E11 extends Many {}

    @Entity(name = "E12")
    public static class E12 extends Many {}

    @Entity(name = "E13")
    public static class E13 extends Many {}

    @Entity(name = "E14")
    public static class E14 extends Many {}

    @Entity(name = "E15")
    public static class E15 extends Many {}

    @Entity(name = "E16")
    public static class E16 extends Many {}

    @Entity(name = "E17")
    public static class E17 extends Many {}

    @Entity(name = "E18")
    public static class E18 extends Many {}

    @Entity(name = "E19")
    public static class E19 extends Many {}

    @Entity(name = "E20")
    public static class E20 extends Many {}

    @Entity(name = "E21")
    public static class E21 extends Many {}

    @Entity(name = "E22")
    public static class E22 extends Many {}

    @Entity(name = "E23")
    public static class E23 extends Many {}

    @Entity(name = "E24")
    public static class E24 extends Many {}

    @Entity(name = "E25")
    public static class E25 extends Many {}

    @Entity(name = "E26")
    public static class E26 extends Many {}

    @Entity(name = "E27")
    public static class E27 extends Many {}

    @Entity(name = "E28")
    public static class E28 extends Many {}

    @Entity(name = "E29")
    public static class E29 extends Many {}

    @Entity(name = "E30")
    public static class E30 extends Many {}
}
