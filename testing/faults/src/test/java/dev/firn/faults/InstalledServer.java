package dev.firn.faults;

import static dev.firn.faults.Patience.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Ports;
import dev.firn.testdb.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server of the installed PostgreSQL, which unlike the embedded one has the programs to dump, back up and upgrade it. */
final class InstalledServer implements AutoCloseable {
    private final ServerFolder folder = new ServerFolder();
    private final int port = Ports.free();
    private final List<String> environment = new ArrayList<>();
    private ChildProcess process;

    InstalledServer() throws IOException {}

    /** Starts a new cluster. Each setting is {@code name=value}. */
    TestDatabase create(String... settings) throws IOException, InterruptedException {
        initialise("data");
        return start(settings);
    }

    TestDatabase start(String... settings) throws IOException {
        List<String> command = new ArrayList<>(environment);
        command.addAll(List.of("postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-p", "" + port, "-k", ""));
        Stream.of(settings).map("--"::concat).forEach(command::add);
        process = folder.start(command);
        patiently()
                .ignoreExceptions()
                .until(() -> !process.isAlive() || database().number("SELECT 1") == 1);
        assertThat(process.isAlive()).as(process.output()).isTrue();
        return database();
    }

    TestDatabase database() {
        return new TestDatabase("jdbc:postgresql://127.0.0.1:" + port + "/postgres", "postgres", "");
    }

    void stop() throws IOException, InterruptedException {
        if (process != null && process.isAlive()) {
            process.signal("INT");
            process.awaitExit();
        }
        if (process != null) {
            process.close();
        }
    }

    /** Ends every process at once, so that the next start recovers. */
    void crash() throws IOException, InterruptedException {
        process.signal("QUIT");
        process.awaitExit();
        stop();
    }

    /** Runs one of PostgreSQL's client programs on a database of any server. File names are relative to this server's folder. */
    String client(String program, TestDatabase database, String... options) throws IOException, InterruptedException {
        String uri = "--dbname=" + database.url().replace("jdbc:postgresql://", "postgresql://postgres@");
        return folder.run(
                Stream.concat(Stream.of(program, uri), Stream.of(options)).toArray(String[]::new));
    }

    /** Takes a base backup of a running server, for {@link #restoreBackup}. */
    void backUp(TestDatabase source) throws IOException, InterruptedException {
        client("pg_basebackup", source, "--pgdata=backup", "--checkpoint=fast", "--no-sync");
    }

    /** Stops cleanly, and copies the files for {@link #restoreBackup}. */
    void backUpStopped() throws IOException, InterruptedException {
        stop();
        folder.run("cp", "-a", "data", "backup");
    }

    /** Stops, and puts the backup in the place of the data. A standby from it receives nothing more. */
    void restoreBackup(boolean asStandby) throws IOException, InterruptedException {
        replaceDataWith("backup");
        if (asStandby) {
            folder.run("touch", "data/standby.signal");
        }
    }

    /** Stops, and moves the data to a new cluster with {@code pg_upgrade}, which is content with equal versions. */
    void upgrade() throws IOException, InterruptedException {
        stop();
        initialise("upgraded");
        folder.run(
                "sh",
                "-c",
                "pg_upgrade -b \"${PATH%%:*}\" -d data -D upgraded -U postgres --link -p " + port + " -P " + port);
        replaceDataWith("upgraded");
    }

    /** Shifts the wall clock that this server's processes see, and no other. The first call must precede the start. */
    void shiftClock(Duration offset) throws IOException, InterruptedException {
        Path file = folder.write("clock", "%+d".formatted(offset.toSeconds()));
        if (environment.isEmpty()) {
            String library = ChildProcess.run(ServerFolder.program("faketime"), "-f", "+0", "printenv", "LD_PRELOAD");
            environment.addAll(List.of(
                    "LD_PRELOAD=" + library.strip(),
                    "FAKETIME_TIMESTAMP_FILE=" + file,
                    "FAKETIME_NO_CACHE=1",
                    "FAKETIME_DONT_FAKE_MONOTONIC=1"));
        }
    }

    private void initialise(String directory) throws IOException, InterruptedException {
        folder.run(
                "initdb",
                "--pgdata=" + directory,
                "--username=postgres",
                "--auth=trust",
                "--no-sync",
                "--wal-segsize=1");
    }

    private void replaceDataWith(String directory) throws IOException, InterruptedException {
        stop();
        folder.run("rm", "-rf", "data");
        folder.run("mv", directory, "data");
    }

    @Override
    public void close() throws IOException, InterruptedException {
        try (folder) {
            stop();
        }
    }
}
