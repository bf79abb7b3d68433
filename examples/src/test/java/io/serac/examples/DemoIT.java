package io.serac.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void runsEveryStep(@TempDir Path warehouse) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Demo.run(warehouse, 0.01, new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8))
        .containsSubsequence(
            "|60175|83 ", // TPC-H's row count at this scale, a file for each month
            "|1193053.2253|", // TPC-H's answer to Q6 at this scale
            "Scanned 12 files and skipped 71.",
            "== Travel back",
            "|60175|0 ",
            "|append ",
            "|overwrite|1 ");
  }
}
