package io.serac.benchmarks.run;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The command's arguments, each given as {@code name=value}. */
public record Settings(
    List<String> groups,
    List<Engine> engines,
    double scale,
    int repetitions,
    int commits,
    int upserts,
    Duration budget,
    Path data,
    Path results,
    Path seracFolder) {
  /** Maven's build folder for this module. */
  public static final Path TARGET =
      Path.of(
              URI.create(
                  Settings.class.getProtectionDomain().getCodeSource().getLocation().toString()))
          .resolve("..")
          .normalize();

  public static final Path PROJECT = TARGET.resolve("../..").normalize();

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "groups", "all",
          "engines", "serac,iceberg,delta",
          "scale", "1",
          "repetitions", "1",
          "commits", "30",
          "upserts", "1000",
          "seconds", "3",
          "data", TARGET.resolve("data").toString(),
          "results", TARGET.resolve("results").toString(),
          "serac", PROJECT.resolve("runtime-bundle/target").toString());

  public Settings {
    if (!(scale >= 0.01) || repetitions < 1 || commits < 4 || upserts < 5) {
      throw new IllegalArgumentException(
          "The least values are scale=0.01 repetitions=1 commits=4 upserts=5.");
    }
  }

  public static Settings parse(List<String> arguments) {
    Map<String, String> given = new HashMap<>(DEFAULTS);
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      if (parts.length < 2 || given.put(parts[0], parts[1]) == null) {
        throw new IllegalArgumentException(
            "There is no argument "
                + argument
                + ". The defaults are "
                + new TreeMap<>(DEFAULTS)
                + ".");
      }
    }
    UnaryOperator<String> value = name -> Objects.requireNonNull(given.get(name));
    return new Settings(
        List.of(value.apply("groups").split(",")),
        Stream.of(value.apply("engines").split(",")).map(Engine::named).toList(),
        Double.parseDouble(value.apply("scale")),
        Integer.parseInt(value.apply("repetitions")),
        Integer.parseInt(value.apply("commits")),
        Integer.parseInt(value.apply("upserts")),
        Duration.ofSeconds(Long.parseLong(value.apply("seconds"))),
        Path.of(value.apply("data")).toAbsolutePath(),
        Path.of(value.apply("results")).toAbsolutePath(),
        Path.of(value.apply("serac")).toAbsolutePath());
  }

  /** A count of rows or files at this scale. */
  public int scaled(int atScaleOne) {
    return Math.toIntExact(Math.round(atScaleOne * scale));
  }

  /** The timed runs of a change that costs a fraction of a load. */
  public int lightRepetitions() {
    return 3 * repetitions;
  }

  /** All that decides the answers, so two runs can be compared only if this is equal. */
  public String sizes() {
    return "scale=" + scale + " repetitions=" + repetitions + " commits=" + commits;
  }

  /** The jars that Maven has copied for a peer, or for S3. */
  public List<Path> jars(String name) {
    return jarsIn(TARGET.resolve("jars").resolve(name), ".*");
  }

  static List<Path> jarsIn(Path folder, String namePattern) {
    File[] jars = folder.toFile().listFiles((parent, name) -> name.matches(namePattern + "\\.jar"));
    if (jars == null || jars.length == 0) {
      throw new IllegalArgumentException(
          "There are no jars in " + folder + ". Build as benchmarks/README.md says.");
    }
    return Stream.of(jars).map(File::toPath).sorted().toList();
  }
}
