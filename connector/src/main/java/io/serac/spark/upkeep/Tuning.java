package io.serac.spark.upkeep;

import com.google.common.collect.Maps;
import io.serac.core.define.Alteration;
import io.serac.core.define.Change;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.Option;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.upkeep.Trial;
import io.serac.spark.compat.Jobs;
import io.serac.spark.parquet.write.ParquetProperties;
import io.serac.spark.read.FileSource;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.WriteOptions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Tries Parquet settings out on a sample. Only codecs and encodings that Iceberg's readers have
 * always had are tried.
 */
public final class Tuning {
  private static final int MAX_FILES = 8;
  private static final String CODEC = ParquetProperties.CODEC.key();
  private static final String LEVEL = ParquetProperties.COMPRESSION_LEVEL.key();
  private static final Option<Boolean> DICTIONARY = ParquetProperties.DICTIONARY_ENABLED;
  private static final List<Map<String, String>> CODECS =
      List.of(
          Map.of(CODEC, "zstd", LEVEL, "1"),
          Map.of(CODEC, "zstd", LEVEL, "3"),
          Map.of(CODEC, "zstd", LEVEL, "9"),
          Map.of(CODEC, "snappy"),
          Map.of(CODEC, "gzip", LEVEL, "6"));

  private final Schema schema;
  private final Map<String, String> table;
  private final Sample sample;

  private record Input(List<PlannedFile> files, Type.Struct columns, Map<String, String> properties)
      implements Serializable {}

  private Tuning(FileSource source, Input input) {
    schema = new Schema(0, input.columns(), Set.of());
    table = input.properties();
    sample = new Sample(source, input.files(), schema);
  }

  /** The trials, that of the table's present settings first. They take one task. */
  public static List<Trial> run(LoadedTable table) {
    CaseInsensitiveStringMap none = CaseInsensitiveStringMap.empty();
    if (WriteOptions.FORMAT.from(table, none) != ContentFile.Format.PARQUET) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Only Parquet can be tuned, and %s writes another format.", table.name());
    }
    FileSource.checkReadable(table.schema().struct());
    List<PlannedFile> all = table.files(Filter.allRows());
    if (all.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s has no rows to take a sample of. Load some first.", table.name());
    }
    // The largest files hold most of the rows, and fill a sample with the fewest requests.
    List<PlannedFile> files =
        all.stream()
            .sorted(Comparator.comparingLong(file -> -file.file().sizeInBytes()))
            .limit(MAX_FILES)
            .toList();
    FileSource source = FileSource.of(table, none);
    Input input =
        new Input(files, table.schema().struct(), Map.copyOf(table.metadata().properties()));
    return Jobs.map(List.of(input), shipped -> new Tuning(source, shipped).trials()).get(0);
  }

  /** Makes a trial's settings the table's, in place of all that are tuned. */
  public static Alteration adopt(Trial trial, TableMetadata table) {
    List<Change> changes = new ArrayList<>();
    tunedIn(table.properties())
        .keySet()
        .forEach(key -> changes.add(TableChanges.unsetProperty(key)));
    trial.properties().forEach((key, value) -> changes.add(TableChanges.setProperty(key, value)));
    return new Alteration(changes);
  }

  private static Map<String, String> tunedIn(Map<String, String> properties) {
    return new TreeMap<>(
        Maps.filterKeys(
            properties, key -> key.equals(CODEC) || key.equals(LEVEL) || DICTIONARY.covers(key)));
  }

  private List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    for (Map<String, String> codec : CODECS) {
      Map<Integer, Long> with = attempt(codec, "dictionary", List.of(), trials);
      Map<Integer, Long> without = attempt(codec, "plain", with.keySet(), trials);
      List<Integer> smallerWithout =
          with.keySet().stream()
              .filter(id -> without.getOrDefault(id, Long.MAX_VALUE) < with.getOrDefault(id, 0L))
              .toList();
      if (!smallerWithout.isEmpty() && smallerWithout.size() < with.size()) {
        attempt(codec, "by column", smallerWithout, trials);
      }
    }
    // The present settings run last, so that they do not pay for warming the JVM up.
    attempt(tunedIn(table), "present", List.of(), trials);
    Collections.rotate(trials, 1);
    return trials;
  }

  /** Adds a trial, and returns the bytes that each column took. */
  private Map<Integer, Long> attempt(
      Map<String, String> codec, String encoding, Collection<Integer> plain, List<Trial> trials) {
    Map<String, String> tuned = new TreeMap<>(codec);
    plain.forEach(id -> tuned.put(DICTIONARY.key() + schema.nameOf(id), "false"));
    Map<String, String> properties = new HashMap<>(table);
    properties.keySet().removeAll(tunedIn(table).keySet());
    properties.putAll(tuned);
    long start = System.nanoTime();
    Sample.Encoded file = sample.encode(properties);
    long writeNanos = System.nanoTime() - start;
    String name =
        (codec.getOrDefault(CODEC, ParquetProperties.CODEC.defaultText())
                + " "
                + codec.getOrDefault(LEVEL, ""))
            .strip();
    trials.add(
        new Trial(
            name, encoding, tuned, file.written().length(), writeNanos, sample.readNanos(file)));
    Map<Integer, Long> sizes = new TreeMap<>();
    file.written()
        .stats()
        .forEach(
            (id, stats) -> {
              Long size = stats.sizeInBytes();
              if (size != null && schema.find(id).isPresent()) {
                sizes.put(id, size);
              }
            });
    return sizes;
  }
}
