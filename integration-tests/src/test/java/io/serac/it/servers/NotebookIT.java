package io.serac.it.servers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example notebook on the built jar, and reads what its cells printed and drew. */
class NotebookIT {
  private static final Path NOTEBOOK = Path.of("../examples/tour.ipynb");

  /** The first of matplotlib's default colours, which an empty plot lacks. */
  private static final int BAR_COLOUR = 0xff1f77b4;

  @Test
  void isStoredWithoutOutputs() throws IOException {
    assertThat(read(NOTEBOOK).findValues("outputs")).isNotEmpty().allMatch(JsonNode::isEmpty);
  }

  @Test
  @Tag(Servers.TAG)
  @Timeout(400)
  void eachCellShowsWhatItsTextSays(@TempDir Path folder) throws Exception {
    JsonNode run = execute(folder);

    assertThat(printed(run, "load")).contains("|24|300000|");
    assertThat(printed(run, "merge")).contains("|open|299998|\n|paid|3|");
    assertThat(printed(run, "travel")).contains("|open|300000|").doesNotContain("paid");
    assertThat(printed(run, "changes").lines().filter(line -> line.matches("\\|\\d.*")))
        .containsExactly(
            "|1|open|DELETE|",
            "|1|paid|INSERT|",
            "|2|open|DELETE|",
            "|2|paid|INSERT|",
            "|1000000|paid|INSERT|");
    assertThat(printed(run, "branch")).containsSubsequence("|paid|", "|refunded|");
    assertThat(printed(run, "upsert")).contains("|1|Bern|2|\n|2|Lima|5|\n|3|Kobe|1|");
    assertThat(printed(run, "health")).containsSubsequence("small files", "rewrite_data_files");
    assertThat(printed(run, "compaction")).containsPattern("^2\\d files became 3\\.");
    assertThat(printed(run, "verify"))
        .contains("found 0 faults", "|open|299998|\n|paid|2|\n|refunded|1|");

    String png = text(cell(run, "plot").findPath("image/png"));
    BufferedImage plot =
        ImageIO.read(new ByteArrayInputStream(Base64.getMimeDecoder().decode(png)));
    int width = plot.getWidth();
    assertThat(plot.getRGB(0, 0, width, plot.getHeight(), null, 0, width)).contains(BAR_COLOUR);
  }

  private static JsonNode execute(Path folder) throws IOException, InterruptedException {
    Path executed = folder.resolve("executed.ipynb");
    Path log = folder.resolve("log");
    String nbclient = Path.of(Servers.python()).resolveSibling("jupyter-execute").toString();
    Process process =
        new ProcessBuilder(nbclient, "--timeout=120", "--output=" + executed, NOTEBOOK.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = process.waitFor();
      assertThat(status).as(Files.readString(log)).isZero();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    return read(executed);
  }

  /** A cell's standard output, without the padding of Spark's tables. */
  private static String printed(JsonNode notebook, String id) {
    return cell(notebook, id)
        .path("outputs")
        .valueStream()
        .filter(output -> output.path("name").asText().equals("stdout"))
        .map(output -> text(output.path("text")))
        .collect(Collectors.joining())
        .replaceAll(" *\\| *", "|");
  }

  private static JsonNode cell(JsonNode notebook, String id) {
    return notebook
        .path("cells")
        .valueStream()
        .filter(cell -> cell.path("id").asText().equals(id))
        .findFirst()
        .orElseThrow();
  }

  /** A notebook stores a text either whole or as a list of its lines. */
  private static String text(JsonNode node) {
    return node.isArray()
        ? node.valueStream().map(JsonNode::asText).collect(Collectors.joining())
        : node.asText();
  }

  private static JsonNode read(Path notebook) throws IOException {
    return new ObjectMapper().readTree(notebook.toFile());
  }
}
