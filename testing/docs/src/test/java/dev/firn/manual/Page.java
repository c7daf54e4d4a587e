package dev.firn.manual;

import dev.firn.testdb.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** A Markdown page's code blocks, links and heading anchors. */
final class Page extends AbstractVisitor {
    final Path path;
    final List<String> links = new ArrayList<>();
    final List<String> anchors = new ArrayList<>();
    private final List<FencedCodeBlock> blocks = new ArrayList<>();

    private Page(Path path) {
        this.path = path;
    }

    static Page read(Path path) {
        try {
            Page page = new Page(path);
            Node document = Parser.builder().build().parse(Files.readString(path));
            document.accept(page);
            return page;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.list(Checkout.file("docs"))) {
            return Stream.concat(
                            Stream.of(Checkout.file("README.md")),
                            docs.filter(path -> path.toString().endsWith(".md")).sorted())
                    .map(Page::read)
                    .toList();
        }
    }

    List<String> code(String language) {
        return blocks.stream()
                .filter(block -> block.getInfo().equals(language))
                .map(FencedCodeBlock::getLiteral)
                .toList();
    }

    /** Returns the one block that has this label after its language. */
    FencedCodeBlock block(String label) {
        return blocks.stream()
                .filter(block -> block.getInfo().endsWith(" " + label))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void visit(FencedCodeBlock block) {
        blocks.add(block);
    }

    @Override
    public void visit(Link link) {
        links.add(link.getDestination());
    }

    @Override
    public void visit(Image image) {
        links.add(image.getDestination());
    }

    @Override
    public void visit(Heading heading) {
        anchors.add(TextContentRenderer.builder()
                .build()
                .render(heading)
                .strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9 -]", "")
                .replace(' ', '-'));
    }

    @Override
    public String toString() {
        return path.getFileName().toString();
    }
}
