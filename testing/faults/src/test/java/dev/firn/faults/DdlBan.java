package dev.firn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.testdb.TestDatabase;

/** An event trigger that forbids DDL to all but PostgreSQL's restore programs, and counts the attempts. */
final class DdlBan {
    private DdlBan() {}

    static void impose(TestDatabase database) {
        database.execute("""
                CREATE SEQUENCE public.ddl_attempts;
                CREATE FUNCTION public.ban_ddl() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
                BEGIN
                    IF current_setting('application_name') NOT IN ('pg_restore', 'psql') THEN
                        RAISE 'DDL is forbidden, and this is attempt %', nextval('public.ddl_attempts');
                    END IF;
                END $$;
                CREATE EVENT TRIGGER ban_ddl ON ddl_command_start EXECUTE FUNCTION public.ban_ddl()
                """);
        assertThatThrownBy(() -> database.execute("CREATE TABLE control ()")).hasMessageContaining("attempt 1");
        database.execute("SELECT setval('public.ddl_attempts', 1)");
    }

    /** The one attempt is the control that {@link #impose} makes. */
    static void assertKept(TestDatabase database) {
        assertThat(database.number("SELECT last_value FROM public.ddl_attempts"))
                .as("attempts at DDL")
                .isLessThanOrEqualTo(1);
    }
}
