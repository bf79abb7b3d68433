package io.serac.it.crash;

import io.serac.it.process.Jvm;
import io.serac.it.process.SqlProcess;
import io.serac.it.process.SqlShell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Starts Spark in other processes, as quickly as can be. */
final class Shells {
  private final Path scratch;
  private final Path archive;
  private final List<String> options = new ArrayList<>();

  Shells(Path warehouse, Path scratch) {
    this.scratch = scratch;
    archive = scratch.resolve("classes.jsa");
    // Classes can be archived only from jars.
    StringJoiner jars = new StringJoiner(File.pathSeparator);
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      jars.add(Jvm.asJar(Path.of(entry), scratch.resolve(jars.length() + ".jar")).toString());
    }
    options.addAll(
        List.of(
            "-cp",
            jars.toString(),
            "-Djava.io.tmpdir=" + scratch,
            "-Dspark.master=local[1]",
            "-Dspark.sql.adaptive.enabled=false",
            "-Dspark.sql.artifact.isolation.enabled=false",
            "-Dspark.sql.codegen.wholeStage=false",
            "-Dspark.sql.codegen.factoryMode=NO_CODEGEN"));
    SqlShell.settings(warehouse).forEach((key, value) -> options.add("-D" + key + "=" + value));
  }

  /** Once it has {@link SqlProcess#finish}ed, later ones find its classes ready. */
  SqlProcess startArchiving() throws IOException {
    return start(List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:disable"));
  }

  SqlProcess start() throws IOException {
    return start(Files.exists(archive) ? List.of("-XX:SharedArchiveFile=" + archive) : List.of());
  }

  private SqlProcess start(List<String> sharing) throws IOException {
    List<String> all = new ArrayList<>(options);
    all.addAll(sharing);
    return new SqlProcess(
        Jvm.running(all, SqlShell.class).directory(scratch.toFile()),
        Files.createTempFile(scratch, "shell", ".log"));
  }
}
