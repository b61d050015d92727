package dev.pgbell.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Pairs of bars as SVG, two panels to a row. Each panel starts at zero and has its own scale. */
final class Chart {
  private static final int PANEL_WIDTH = 380;
  private static final int PANEL_HEIGHT = 92;
  private static final int LONGEST_BAR = 210;

  private final String ours;
  private final String theirs;
  private final List<String> panels = new ArrayList<>();

  Chart(String ours, String theirs) {
    this.ours = ours;
    this.theirs = theirs;
  }

  void add(String title, String format, Samples our, Samples their) {
    double scale = LONGEST_BAR / Math.max(our.median(), their.median());
    panels.add(
        "<g transform=\"translate(%d %d)\"><text font-weight=\"600\">%s</text>%s%s</g>"
            .formatted(
                16 + panels.size() % 2 * PANEL_WIDTH,
                26 + panels.size() / 2 * PANEL_HEIGHT,
                title,
                bar(12, ours, "#2563eb", format, our.median(), scale),
                bar(36, theirs, "#9ca3af", format, their.median(), scale)));
  }

  String svg() {
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
    <rect width="100%%" height="100%%" rx="6" fill="#fff"/>
    %s
    </svg>
    """
        .formatted(
            2 * PANEL_WIDTH, 8 + (panels.size() + 1) / 2 * PANEL_HEIGHT, String.join("\n", panels));
  }

  private static String bar(
      int y, String name, String colour, String format, double value, double scale) {
    int length = (int) (value * scale);
    return ("<text y=\"%1$d\">%2$s</text><rect x=\"76\" y=\"%3$d\" width=\"%4$d\" height=\"18\" fill=\"%5$s\"/>"
            + "<text x=\"%6$d\" y=\"%1$d\">%7$s</text>")
        .formatted(
            y + 14,
            name,
            y,
            length,
            colour,
            82 + length,
            String.format(Locale.ROOT, format, value));
  }
}
