package io.serac.it.process;

import com.google.common.base.Splitter;
import java.util.List;

/**
 * What became of a statement in another process.
 *
 * @param lines the rows, with a bar between values, or else the reason
 */
public record Reply(Outcome outcome, List<String> lines) {
  static final String MARK = "reply";
  private static final String SEPARATOR = "\u001f";

  public enum Outcome {
    DONE,
    FAILED,
    /** The process ended first. */
    UNANSWERED
  }

  static Reply decode(String line) {
    List<String> parts = Splitter.on(SEPARATOR).splitToList(line);
    return new Reply(Outcome.valueOf(parts.get(1)), parts.subList(2, parts.size()));
  }

  String encode() {
    StringBuilder line = new StringBuilder(MARK + SEPARATOR + outcome);
    lines.forEach(each -> line.append(SEPARATOR).append(each.replace('\n', ' ')));
    return line.toString();
  }

  public String text() {
    return String.join("\n", lines);
  }
}
