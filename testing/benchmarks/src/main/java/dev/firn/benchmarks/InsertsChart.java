package dev.firn.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws the rates of {@link Inserts} against the sessions as SVG, with a panel for each size of statement. */
final class InsertsChart {
    private static final List<String> COLOURS = List.of("#0072b2", "#333333", "#e69f00", "#009e73");
    private static final int TOP = 60;
    private static final int HEIGHT = 220;
    private static final int STEP = 90;

    private final StringBuilder svg = new StringBuilder();

    private InsertsChart() {}

    static String draw(List<String> names, Samples rates) {
        InsertsChart chart = new InsertsChart();
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 330' font-family='sans-serif' font-size='12'>");
        chart.add("<title>Thousands of rows inserted a second, by the number of sessions</title>");
        chart.add("<rect width='760' height='330' fill='white'/>");
        for (int i = 0; i < names.size(); i++) {
            chart.add("<rect x='%d' y='14' width='18' height='4' fill='%s'/>", 120 + 110 * i, COLOURS.get(i));
            chart.add("<text x='%d' y='20'>%s</text>", 144 + 110 * i, names.get(i));
        }
        for (int panel = 0; panel < Inserts.ROWS.size(); panel++) {
            chart.panel(70 + 380 * panel, Inserts.ROWS.get(panel), names, rates);
        }
        chart.add("</svg>");
        return chart.svg.toString();
    }

    private void panel(int left, int rows, List<String> names, Samples rates) {
        double highest = names.stream()
                .flatMap(name -> Inserts.SESSIONS.stream().map(sessions -> Inserts.point(name, sessions, rows)))
                .mapToDouble(rates::median)
                .max()
                .orElseThrow();
        double unit = Math.pow(10, Math.floor(Math.log10(highest)));
        double top = Math.ceil(highest / unit) * unit;
        add("<text x='%d' y='48' font-weight='bold'>Thousand rows a second, %d in a statement</text>", left, rows);
        for (double rate = 0; rate <= top; rate += top / 4) {
            double y = TOP + HEIGHT * (1 - rate / top);
            add("<path d='M%d %.1f h%d' stroke='#dddddd'/>", left, y, 3 * STEP);
            add("<text x='%d' y='%.1f' text-anchor='end'>%.0f</text>", left - 8, y + 4, rate / 1000);
        }
        for (int i = 0; i < Inserts.SESSIONS.size(); i++) {
            add("<text x='%d' y='298' text-anchor='middle'>%d</text>", left + STEP * i, Inserts.SESSIONS.get(i));
        }
        add("<text x='%d' y='318' text-anchor='middle'>Sessions</text>", left + 3 * STEP / 2);
        for (int line = 0; line < names.size(); line++) {
            String name = names.get(line);
            String points = IntStream.range(0, Inserts.SESSIONS.size())
                    .mapToObj(i -> (left + STEP * i) + ","
                            + Math.round(TOP
                                    + HEIGHT
                                            * (1
                                                    - rates.median(Inserts.point(name, Inserts.SESSIONS.get(i), rows))
                                                            / top)))
                    .collect(joining(" "));
            add(
                    "<polyline points='%s' fill='none' stroke='%s' stroke-width='%d'/>",
                    points, COLOURS.get(line), line == 0 ? 4 : 2);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
