package dev.firn.examples.schemes;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Draws trials of one size as SVG: a panel for each figure, and a pair of bars for each scheme. */
final class Chart {
    private record Panel(String title, String format, ToDoubleFunction<Trial> figure) {}

    private static final List<Panel> PANELS = List.of(
            new Panel("Inserts a second", "%,.0f", Trial::insertsPerSecond),
            new Panel("Index size, MB", "%.1f", Trial::indexMegabytes),
            new Panel("WAL written, MB", "%.0f", Trial::walMegabytes),
            new Panel("Places out of creation order, mean", "%,.0f", Trial::displacement));

    private Chart() {}

    static String of(List<Trial> trials) {
        StringBuilder svg =
                new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 610" font-family="sans-serif" font-size="12">
                <rect width="880" height="610" fill="white"/>
                <text x="20" y="26" font-size="16">Key schemes at %,d rows</text>
                <rect x="600" y="15" width="12" height="12" fill="%s"/><text x="618" y="26">one writer</text>
                <rect x="710" y="15" width="12" height="12" fill="%s"/><text x="728" y="26">four writers</text>
                """, trials.get(0).rows(), colour(1), colour(4)));
        for (int i = 0; i < PANELS.size(); i++) {
            draw(svg, PANELS.get(i), trials, 20 + i % 2 * 430, 65 + i / 2 * 275);
        }
        return svg.append("</svg>\n").toString();
    }

    private static void draw(StringBuilder svg, Panel panel, List<Trial> trials, int left, int top) {
        svg.append(text(left, top, " font-weight=\"bold\"", panel.title()));
        double largest = trials.stream().mapToDouble(panel.figure()).reduce(Double.MIN_NORMAL, Math::max);
        List<Scheme> schemes = trials.stream().map(Trial::scheme).distinct().toList();
        for (Trial trial : trials) {
            int y = top + 14 + schemes.indexOf(trial.scheme()) * 34 + (trial.writers() == 1 ? 0 : 14);
            double value = panel.figure().applyAsDouble(trial);
            int width = (int) Math.round(230 * value / largest);
            if (trial.writers() == 1) {
                svg.append(text(left, y + 18, "", trial.scheme().title));
            }
            svg.append(String.format(
                    Locale.ROOT,
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"13\" fill=\"%s\"/>",
                    left + 115,
                    y,
                    width,
                    colour(trial.writers())));
            svg.append(text(
                    left + 120 + width,
                    y + 11,
                    " font-size=\"11\"",
                    String.format(Locale.ROOT, panel.format(), value)));
        }
    }

    private static String text(int x, int y, String attributes, String text) {
        return "<text x=\"" + x + "\" y=\"" + y + "\"" + attributes + ">" + text + "</text>\n";
    }

    private static String colour(int writers) {
        return writers == 1 ? "#8ecae6" : "#126782";
    }
}
