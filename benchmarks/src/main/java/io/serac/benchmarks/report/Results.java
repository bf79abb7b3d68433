package io.serac.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A folder with the latest result of each group on each engine. */
public record Results(Path folder) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public void save(Result result) {
    try {
      Path file =
          Files.createDirectories(folder.resolve(result.group()))
              .resolve(result.engine() + ".json");
      JSON.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), result);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A group's results, less those that cannot be compared with its latest. */
  public Stream<Result> of(String group) {
    List<Result> all =
        Stream.ofNullable(folder.resolve(group).toFile().listFiles())
            .flatMap(Stream::of)
            .map(Results::read)
            .toList();
    return all.stream().max(Comparator.comparingLong(Result::startMillis)).stream()
        .flatMap(
            latest ->
                all.stream()
                    .filter(
                        result ->
                            result.sizes().equals(latest.sizes())
                                && result.machine().equals(latest.machine())));
  }

  private static Result read(File file) {
    try {
      return JSON.readValue(file, Result.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
