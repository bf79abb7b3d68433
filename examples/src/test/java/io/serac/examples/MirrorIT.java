package io.serac.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorIT {
  @Test
  void theDerivedTableFollowsTheLog(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Mirror.run(folder, new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "== After delivery 1",
            "[[1,first,NL], [2,second,NL]]",
            "[[NL,2]]",
            "== After delivery 2",
            "[[1,first,NL], [2,second,JP]]",
            "[[JP,1], [NL,1]]");
  }
}
