package io.serac.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/**
 * One engine's result for one workload.
 *
 * @param answer what must be equal on every engine; empty if a later figure's answer covers it
 * @param detail whether the chart leaves it out
 */
public record Figure(String workload, double value, Unit unit, String answer, boolean detail) {
  private static final int MAX_ANSWER_LENGTH = 200;

  public enum Unit {
    SECONDS(" s"),
    MEGABYTES(" MB"),
    /** One of the engine's own figures divided by another. */
    FACTOR("x");

    private final String suffix;

    Unit(String suffix) {
      this.suffix = suffix;
    }
  }

  public static Figure seconds(String workload, double value) {
    return new Figure(workload, value, Unit.SECONDS, "", false);
  }

  public static Figure megabytes(String workload, double value) {
    return new Figure(workload, value, Unit.MEGABYTES, "", false);
  }

  public static Figure factor(String workload, double value) {
    return new Figure(workload, value, Unit.FACTOR, "", false);
  }

  /** A count as a workload's name shows it. */
  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String rounded(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
  }

  public Figure answering(List<String> rows) {
    String text = rows.toString();
    String kept =
        text.length() <= MAX_ANSWER_LENGTH
            ? text
            : rows.size() + " rows, hash " + Hashing.sha256().hashString(text, UTF_8);
    return new Figure(workload, value, unit, kept, detail);
  }

  public Figure asDetail() {
    return new Figure(workload, value, unit, answer, true);
  }

  public String text() {
    return rounded(value) + unit.suffix;
  }
}
