package io.serac.core.error;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates the page of errors from the declarations; {@code -Dserac.regenerate} saves it. */
class ErrorsPageTest {
  private static final Path PAGE = Path.of("../docs/errors.md");
  private static final String INTRODUCTION =
      """
      # Errors

      This page is generated: `mvn test -pl core -Dtest=ErrorsPageTest -Dserac.regenerate`.

      Each of Serac's errors starts with a code in brackets, and then gives the cause and the way out for the case at hand:

      ```text
      [SERAC_REF_NOT_FOUND] The table at /data/lake/db/orders has no branch or tag 'audit'. See its refs table.
      ```

      Codes are [stable](compatibility.md), but the words after them may change. Spark can wrap the error in one of its own,
      so search the whole message for the code. Where Spark has its own error for a case, such as `TABLE_OR_VIEW_NOT_FOUND`
      in a query, you get that one instead. [Operations](operations.md) says how to recover from a failure.

      | Code | Meaning | Way out |
      |---|---|---|
      """;

  @Test
  void thePageListsWhatIsDeclared() throws IOException {
    String page =
        Stream.of(ErrorCode.values())
            .sorted(Comparator.comparing(ErrorCode::name))
            .map(code -> "| `SERAC_%s` | %s | %s |\n".formatted(code, code.meaning, code.wayOut))
            .collect(joining("", INTRODUCTION, ""));
    if (System.getProperty("serac.regenerate") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).hasContent(page);
  }
}
