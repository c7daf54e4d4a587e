package dev.firn.manual;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.testdb.Checkout;
import dev.firn.testdb.ChildProcess;
import dev.firn.testdb.Programs;
import dev.firn.testdb.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.commonmark.node.FencedCodeBlock;

/** Runs the labelled blocks of a page as they stand, with psql or the shell. */
final class Operator {
    private final Page page;
    private final Path folder;
    private final Map<String, String> environment;

    /** The variable {@code copied} of psql. */
    long copied;

    /** The variable {@code writers} of psql. */
    String writers = "";

    Operator(String page, Path folder, TestDatabase one, TestDatabase other) {
        Optional<String> psql = Programs.find("psql");
        assumeTrue(psql.isPresent(), "psql is not installed");
        this.page = Page.read(Checkout.file("docs/" + page));
        this.folder = folder;
        this.environment = Map.of(
                "ONE", uriOf(one),
                "OTHER", uriOf(other),
                "PGPASSWORD", one.password(),
                "PATH", new File(psql.get()).getParent() + File.pathSeparator + System.getenv("PATH"));
    }

    private static String uriOf(TestDatabase database) {
        return "postgresql://" + database.user() + "@" + database.address().getHostString() + ":"
                + database.address().getPort() + "/" + database.name();
    }

    /** Returns the output. As the guide says, a block that fails to get a lock is run again. */
    String run(String label) throws IOException, InterruptedException {
        FencedCodeBlock block = page.block(label);
        Files.writeString(folder.resolve("block"), block.getLiteral());
        String command = block.getInfo().startsWith("sh ")
                ? "bash -e block"
                : "psql -X -v ON_ERROR_STOP=1 -v one=\"$ONE\" -v other=\"$OTHER\" -v copied=" + copied + " -v writers="
                        + writers + " -f block \"$ONE\"";
        for (int attempt = 1; ; attempt++) {
            try (ChildProcess child = new ChildProcess(
                    List.of("bash", "-c", "cd \"$0\" && " + command, folder.toString()), environment)) {
                if (child.awaitExit() == 0) {
                    return child.output();
                }
                if (!child.output().contains("lock timeout") || attempt == 200) {
                    throw new IOException(label + " failed:\n" + child.output());
                }
            }
        }
    }
}
