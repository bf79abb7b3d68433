package io.serac.it.script;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.serac.it.lake.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the SQL scripts, whose form this module's README describes. */
final class Scripts {
  private static final Path FOLDER = Path.of("src/test/resources/sql");
  private static final Pattern CASE = Pattern.compile("^-- case: ", Pattern.MULTILINE);
  private static final Pattern STATEMENT =
      Pattern.compile("^(?!--)(\\S(?s:.*?));\n((?:--.*\n)*)", Pattern.MULTILINE);
  private static final Pattern NOTE =
      Pattern.compile("^-- ([a-z][\\w ]*): (.*)$", Pattern.MULTILINE);

  private Scripts() {}

  static List<Case> cases() throws IOException {
    List<Case> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(FOLDER)) {
      for (Path file : files.sorted().toList()) {
        CASE.splitAsStream(Files.readString(file))
            .skip(1)
            .forEach(text -> cases.add(parseCase(file, text)));
      }
    }
    return cases;
  }

  private static Case parseCase(Path file, String text) {
    String[] titleAndBody = text.split("\n", 2);
    String body = titleAndBody[1];
    List<MatchResult> statements = STATEMENT.matcher(body).results().toList();
    assertThat(body.substring(Iterables.getLast(statements).end()))
        .as("text after the last statement")
        .isBlank();
    ListMultimap<String, String> notes =
        notes(body.substring(0, statements.get(0).start()), "modes", "beyond Iceberg");
    return new Case(
        file.getFileName() + ": " + titleAndBody[0],
        modes(Iterables.getOnlyElement(notes.get("modes"), "v2-cow")),
        notes.containsKey("beyond Iceberg"),
        statements.stream().map(found -> parseStatement(found.group(1), found.group(2))).toList());
  }

  private static List<Mode> modes(String text) {
    return text.equals("all")
        ? List.of(Mode.values())
        : Stream.of(text.toUpperCase(Locale.ROOT).replace('-', '_').split(" "))
            .map(Mode::valueOf)
            .toList();
  }

  private static Statement parseStatement(String sql, String comments) {
    ListMultimap<String, String> notes =
        notes(comments, "rows", "files scanned", "error", "keep as");
    List<String> rows =
        notes.get("rows").stream()
            .filter(line -> !line.equals("none"))
            .flatMap(Splitter.on("; ")::splitToStream)
            .toList();
    String files = Iterables.getOnlyElement(notes.get("files scanned"), null);
    return new Statement(
        sql,
        notes.containsKey("rows") ? rows : null,
        files == null ? null : Integer.valueOf(files),
        Iterables.getOnlyElement(notes.get("error"), null),
        Iterables.getOnlyElement(notes.get("keep as"), null));
  }

  private static ListMultimap<String, String> notes(String comments, String... allowed) {
    ListMultimap<String, String> notes = ArrayListMultimap.create();
    NOTE.matcher(comments).results().forEach(note -> notes.put(note.group(1), note.group(2)));
    assertThat(notes.keySet()).as("the notes in %s", comments).isSubsetOf(allowed);
    return notes;
  }
}
