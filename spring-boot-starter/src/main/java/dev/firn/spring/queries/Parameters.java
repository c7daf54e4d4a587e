package dev.firn.spring.queries;

import dev.firn.TypedId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;

/** Puts the value of each typed ID in its place among the parameters of a statement. What holds none is returned as it is. */
final class Parameters {
    private Parameters() {}

    static @Nullable Object plain(@Nullable Object parameter) {
        if (!holdsAnId(parameter)) {
            return parameter;
        }
        if (parameter instanceof TypedId id) {
            return id.value();
        }
        if (parameter instanceof SqlParameterSource source) {
            return new Source(source);
        }
        if (parameter instanceof SqlParameterSource[] sources) {
            return Stream.of(sources).map(Parameters::plain).toArray(SqlParameterSource[]::new);
        }
        if (parameter instanceof Map<?, ?>[] rows) {
            return Stream.of(rows).map(Parameters::plain).toArray(Map<?, ?>[]::new);
        }
        if (parameter instanceof TypedId[] ids) {
            return Stream.of(ids).map(Parameters::plain).toArray(Long[]::new);
        }
        if (parameter instanceof Object[] all) {
            return Stream.of(all).map(Parameters::plain).toArray();
        }
        if (parameter instanceof Collection<?> all) {
            return all.stream().map(Parameters::plain).toList();
        }
        if (parameter instanceof Map<?, ?> named) {
            Map<Object, @Nullable Object> values = new LinkedHashMap<>();
            named.forEach((name, value) -> values.put(name, plain(value)));
            return values;
        }
        return parameter instanceof SqlParameterValue typed
                ? new SqlParameterValue(typed, plain(typed.getValue()))
                : parameter;
    }

    private static boolean holdsAnId(@Nullable Object parameter) {
        if (parameter instanceof Object[] all) {
            return all instanceof TypedId[] || Stream.of(all).anyMatch(Parameters::holdsAnId);
        }
        if (parameter instanceof Collection<?> all) {
            return all.stream().anyMatch(Parameters::holdsAnId);
        }
        if (parameter instanceof SqlParameterSource source) {
            // Any other source may compute its values, so it is not asked for more than the statement needs.
            return !(source instanceof MapSqlParameterSource named) || holdsAnId(named.getValues());
        }
        return parameter instanceof TypedId
                || (parameter instanceof Map<?, ?> named && holdsAnId(named.values()))
                || (parameter instanceof SqlParameterValue typed && holdsAnId(typed.getValue()));
    }

    private record Source(SqlParameterSource given) implements SqlParameterSource {
        @Override
        public boolean hasValue(String name) {
            return given.hasValue(name);
        }

        @Override
        public @Nullable Object getValue(String name) {
            return plain(given.getValue(name));
        }

        @Override
        public int getSqlType(String name) {
            return given.getSqlType(name);
        }

        @Override
        public @Nullable String getTypeName(String name) {
            return given.getTypeName(name);
        }

        @Override
        public String @Nullable [] getParameterNames() {
            return given.getParameterNames();
        }
    }
}
