/** Snowflake IDs whose worker is leased from PostgreSQL. Start at {@link dev.firn.Firn}. */
@SuppressWarnings("module") // The friends are not there when this module is built.
module dev.firn {
    requires transitive java.sql;
    requires static com.fasterxml.jackson.databind;
    requires static org.jspecify;
    requires static tools.jackson.databind;

    exports dev.firn;
    exports dev.firn.internal to
            dev.firn.hibernate,
            dev.firn.spring;
    exports dev.firn.internal.columns to
            dev.firn.hibernate,
            dev.firn.spring;
    exports dev.firn.internal.connect to
            dev.firn.hibernate,
            dev.firn.spring,
            org.postgresql.jdbc;
    exports dev.firn.internal.json to
            com.fasterxml.jackson.databind,
            dev.firn.spring,
            tools.jackson.databind;
    exports dev.firn.internal.settings to
            dev.firn.hibernate,
            dev.firn.spring;

    uses dev.firn.internal.json.PublicTexts;
}
