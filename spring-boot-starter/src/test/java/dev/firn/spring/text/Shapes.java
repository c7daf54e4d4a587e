package dev.firn.spring.text;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIdentityReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeId;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators.PropertyGenerator;
import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.spring.WebApps;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The classes of {@link ShapesTest}. */
@SuppressWarnings({"unused", "ArrayRecordComponent"})
public final class Shapes {
    private Shapes() {}

    @Retention(RetentionPolicy.RUNTIME)
    @PublicId("order")
    @interface OrderRef {}

    record PlainId(long value) implements TypedId {}

    @PublicId("order")
    public record OrderId(long value) implements TypedId {}

    record MarkedValueId(@PublicId("order") long value) implements TypedId {}

    @PublicId("order")
    interface OrderLike extends TypedId {}

    record InheritingId(long value) implements OrderLike {}

    @PublicId("other")
    record OtherId(long value) implements TypedId {}

    record Component(@PublicId("order") long id) {}

    record Boxed(@PublicId("order") Long id) {}

    record Composed(@OrderRef long id) {}

    record Renamed(@JsonProperty("ref") @PublicId("order") long id) {}

    record AlsoFormatted(
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) @JsonRawValue @PublicId("order")
            long id) {}

    record InList(@PublicId("order") List<Long> id) {}

    record InSet(@PublicId("order") Set<Long> id) {}

    record InArray(@PublicId("order") Long[] id) {}

    record InOptional(@PublicId("order") Optional<Long> id) {}

    record MapKey(@PublicId("order") Map<Long, String> id) {}

    record MapValue(@PublicId("order") Map<String, Long> id) {}

    record Generic<T>(@PublicId("order") T id) {}

    public record Nested(List<Component> all) {}

    record ByClass(OrderId id) {}

    record ByClassInList(List<OrderId> id) {}

    record ByClassInLists(List<List<OrderId>> id) {}

    record ByClassAsKey(Map<OrderId, Long> id) {}

    record ByValue(MarkedValueId id) {}

    record ByInterface(InheritingId id) {}

    record AsInterface(TypedId id) {}

    record AsObject(Object id) {}

    record TypedMember(@PublicId("order") PlainId id) {}

    record TypedMembers(@PublicId("order") List<PlainId> id) {}

    record TypedKey(@PublicId("order") Map<PlainId, Long> id) {}

    record OverClass(@PublicId("order") OtherId id) {}

    record Value(@JsonValue @PublicId("order") long id) {}

    record HoldsValue(Value id) {}

    record TypedValue(@JsonValue @PublicId("order") PlainId id) {}

    static class Factory {
        private long id;

        @JsonCreator
        static Factory of(@PublicId("order") long id) {
            Factory made = new Factory();
            made.id = id;
            return made;
        }

        @JsonValue
        long id() {
            return id;
        }
    }

    public static class PublicField {
        @PublicId("order")
        public long id;
    }

    public static class Bean {
        private long id;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }
    }

    public static class Getter extends Bean {
        @Override
        @PublicId("order")
        public long getId() {
            return super.getId();
        }
    }

    public static class Setter extends Bean {
        @Override
        @PublicId("order")
        public void setId(long id) {
            super.setId(id);
        }
    }

    public static class SetterParameter {
        private long id;

        public long getId() {
            return id;
        }

        public void setId(@PublicId("order") long id) {
            this.id = id;
        }
    }

    interface HasId {
        @PublicId("order")
        long getId();
    }

    public static class Implementing extends Bean implements HasId {}

    public static class Parent {
        private final long id;

        Parent(@PublicId("order") long id) {
            this.id = id;
        }

        public long getId() {
            return id;
        }
    }

    public static class Child extends Parent {
        @JsonCreator
        public Child(@JsonProperty("id") long id) {
            super(id);
        }
    }

    public static class Base<K> {
        @PublicId("order")
        private K id;

        public K getId() {
            return id;
        }

        public void setId(K id) {
            this.id = id;
        }
    }

    public static class Derived extends Base<Long> {}

    public static class ListBean {
        @PublicId("order")
        private List<Long> id = new ArrayList<>();

        public List<Long> getId() {
            return id;
        }

        public void setId(List<Long> id) {
            this.id = id;
        }
    }

    public static class ListParameter {
        private final List<Long> id;

        @JsonCreator
        public ListParameter(@JsonProperty("id") @PublicId("order") List<Long> id) {
            this.id = id;
        }

        public List<Long> getId() {
            return id;
        }
    }

    /** Jackson also builds it from a bare number. */
    public static class TwoConstructors extends Getter {
        public TwoConstructors() {}

        public TwoConstructors(long id) {
            setId(id);
        }
    }

    public static class Unwrapped {
        @JsonUnwrapped
        public PublicField inner = new PublicField();
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public static class AsArray extends PublicField {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonTypeName("x")
    public static class Polymorphic extends PublicField {}

    record AnyGetter(@JsonAnyGetter @PublicId("order") Map<String, Long> all) {}

    @JsonIdentityInfo(generator = PropertyGenerator.class, property = "id")
    public static class Node extends PublicField {
        public Node self = this;
    }

    @JsonIdentityInfo(generator = PropertyGenerator.class, property = "id")
    public static class TypedNode {
        public OrderId id;
        public TypedNode self = this;
    }

    record AlwaysId(
            @JsonIdentityReference(alwaysAsId = true) Node id) {}

    @BuiltByBuilder
    public static class Built {
        @PublicId("order")
        private long id;

        public long getId() {
            return id;
        }

        public static class Builder {
            private final Built built = new Built();

            public Builder withId(long id) {
                built.id = id;
                return this;
            }

            public Built build() {
                return built;
            }
        }
    }

    public static class Hidden {
        @JsonIgnore
        @PublicId("order")
        public long id;

        public long cents = 5;
    }

    // None of those below can be converted.

    record AsText(@PublicId("order") String id) {}

    record AsInt(@PublicId("order") int id) {}

    record AsBig(@PublicId("order") BigInteger id) {}

    record InLists(@PublicId("order") List<List<Long>> id) {}

    record InPrimitives(@PublicId("order") long[] id) {}

    record Ambiguous(@PublicId("order") Map<Long, Long> id) {}

    @PublicId("order")
    record NotTyped(long id) {}

    record ValueList(@JsonValue @PublicId("order") List<Long> id) {}

    record ValueAsKey(Map<Value, String> id) {}

    record PrintedAsKey(Map<Component, String> id) {}

    record OtherValue(@PublicId("order") long id) {
        @JsonValue
        long number() {
            return id;
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    record AsTypeId(@JsonTypeId @PublicId("order") long id) {}

    record Referring(
            @JsonIdentityInfo(generator = PropertyGenerator.class, property = "id")
            @JsonIdentityReference(alwaysAsId = true)
            PublicField id) {}

    public static class OtherGetter {
        @PublicId("order")
        private long orderId = WebApps.RAW;

        public void setId(long id) {
            orderId = id;
        }

        public long getId() {
            return orderId;
        }
    }

    public static class OtherParameter extends Bean {
        OtherParameter(@PublicId("order") long orderId) {
            setId(orderId);
        }
    }

    public static class OnlyInSubclass extends Bean {
        public OnlyInSubclass() {}

        OnlyInSubclass(@PublicId("order") long id, boolean unused) {
            setId(id);
        }
    }
}
