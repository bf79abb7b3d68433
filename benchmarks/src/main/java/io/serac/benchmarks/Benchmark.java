package io.serac.benchmarks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.serac.benchmarks.report.Report;
import io.serac.benchmarks.report.Results;
import io.serac.benchmarks.run.Engine;
import io.serac.benchmarks.run.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.launcher.JavaModuleOptions;

/** The command. It fails if a group does not finish, or if two engines give different answers. */
public final class Benchmark {
  private final List<String> arguments;
  private final Settings settings;

  private Benchmark(List<String> arguments) {
    this.arguments = arguments;
    this.settings = Settings.parse(arguments);
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try {
      System.exit(new Benchmark(List.of(arguments)).run() ? 0 : 1);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  private boolean run() throws IOException, InterruptedException {
    List<Group> groups = Group.named(settings.groups());
    boolean lacksInput =
        groups.stream()
            .flatMap(group -> group.inputs().stream())
            .anyMatch(input -> !input.isReady(settings));
    if (lacksInput && !launch(Preparation.class, Engine.SERAC, Group.USUAL_HEAP, groups)) {
      return false;
    }
    Results results = new Results(settings.results());
    boolean succeeded = true;
    for (Engine engine : settings.engines()) {
      Map<String, List<Group>> byHeap =
          groups.stream()
              .filter(group -> group.runsOn(engine))
              .collect(groupingBy(Group::heap, LinkedHashMap::new, toList()));
      for (Map.Entry<String, List<Group>> jvm : byHeap.entrySet()) {
        succeeded &= launch(Worker.class, engine, jvm.getKey(), jvm.getValue());
      }
    }
    Report report =
        new Report(Stream.of(Group.values()).map(Group::label).flatMap(results::of).toList());
    System.out.println(report.markdown());
    Files.createDirectories(settings.results());
    Files.writeString(settings.results().resolve("report.md"), report.markdown());
    Files.writeString(settings.results().resolve("chart.svg"), report.chart());
    report.faults().forEach(System.err::println);
    return succeeded && report.faults().isEmpty();
  }

  /** Runs a program in a JVM that has only this engine's jars, and a folder that goes with it. */
  private boolean launch(Class<?> program, Engine engine, String heap, List<Group> groups)
      throws IOException, InterruptedException {
    List<String> classPath = new ArrayList<>(List.of(System.getProperty("java.class.path")));
    engine.jars(settings).forEach(jar -> classPath.add(jar.toString()));
    if (groups.contains(Group.S3)) {
      settings.jars("s3").forEach(jar -> classPath.add(jar.toString()));
    }
    Path work = Files.createTempDirectory(Settings.TARGET, "work");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.add("-Xmx" + heap);
    command.add("-Duser.timezone=UTC");
    command.add("-Djava.io.tmpdir=" + work);
    command.add(
        "-Dlog4j2.configurationFile=" + Settings.PROJECT.resolve("config/log4j2.properties"));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), program.getName()));
    command.addAll(arguments);
    command.add("engines=" + engine.label());
    command.add("groups=" + String.join(",", groups.stream().map(Group::label).toList()));
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder
        .environment()
        .putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "AWS_EC2_METADATA_DISABLED", "true"));
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    try {
      return process.waitFor() == 0;
    } finally {
      FileUtils.deleteQuietly(work.toFile());
    }
  }
}
