package io.serac.benchmarks.report;

import com.google.common.xml.XmlEscapers;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Draws ratios as bars on a logarithmic axis: a win goes right from 1, and a loss left. */
final class Chart {
  private static final int LABELS_WIDTH = 440;
  private static final int PLOT_WIDTH = 440;
  private static final int TOP = 56;
  private static final int ROW_HEIGHT = 20;

  private final StringBuilder svg = new StringBuilder();
  private final int lowestPower;
  private final int highestPower;

  private Chart(DoubleSummaryStatistics powers) {
    this.lowestPower = (int) Math.floor(Math.min(-1, powers.getMin()));
    this.highestPower = (int) Math.ceil(Math.max(1, powers.getMax()));
  }

  static String of(List<Comparison> rows) {
    return new Chart(
            rows.stream().mapToDouble(row -> log2(row.ratio().orElseThrow())).summaryStatistics())
        .draw(rows);
  }

  private String draw(List<Comparison> rows) {
    int bottom = TOP + ROW_HEIGHT * rows.size();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='12'>\n"
            .formatted(LABELS_WIDTH + PLOT_WIDTH + 60, bottom + 12));
    svg.append("<rect width='100%' height='100%' fill='white'/>\n");
    text(LABELS_WIDTH + PLOT_WIDTH / 2, 20, "middle", "The best peer's figure divided by Serac's");
    for (int power = lowestPower; power <= highestPower; power++) {
      box(position(power), TOP - 6, 1, bottom - TOP + 6, power == 0 ? "#333" : "#ddd");
      text(
          position(power),
          TOP - 12,
          "middle",
          Figure.rounded(Math.pow(2, power)).replaceFirst("\\.0$", ""));
    }
    int top = TOP;
    for (Comparison row : rows) {
      double ratio = row.ratio().orElseThrow();
      int left = position(Math.min(0, log2(ratio)));
      int right = position(Math.max(0, log2(ratio)));
      text(
          LABELS_WIDTH - 10, top + 14, "end", row.group() + ": " + row.workload().replace("`", ""));
      box(left, top + 3, right - left, ROW_HEIGHT - 6, ratio >= 1 ? "#2b7bba" : "#d9622b");
      text(right + 5, top + 14, "start", Figure.rounded(ratio));
      top += ROW_HEIGHT;
    }
    return svg.append("</svg>\n").toString();
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  private int position(double power) {
    return LABELS_WIDTH
        + (int) Math.round(PLOT_WIDTH * (power - lowestPower) / (highestPower - lowestPower));
  }

  private void box(int x, int y, int width, int height, String colour) {
    svg.append(
        "<rect x='%s' y='%s' width='%s' height='%s' fill='%s'/>\n"
            .formatted(x, y, width, height, colour));
  }

  private void text(int x, int y, String anchor, String text) {
    svg.append(
        "<text x='%s' y='%s' text-anchor='%s'>%s</text>\n"
            .formatted(x, y, anchor, XmlEscapers.xmlContentEscaper().escape(text)));
  }
}
