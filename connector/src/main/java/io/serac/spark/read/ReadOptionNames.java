package io.serac.spark.read;

import com.google.common.base.Splitter;
import io.serac.core.error.ErrorCode;
import io.serac.core.option.Option;
import io.serac.spark.source.NearMiss;
import io.serac.spark.source.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Refuses a mistyped read option, which would otherwise read the latest rows without a word. */
public final class ReadOptionNames {
  /** Spark's own options, and those of Iceberg that change no result. */
  private static final List<String> OTHERS =
      Splitter.on(' ')
          .splitToList(
              "path paths versionAsOf timestampAsOf vectorization-enabled"
                  + " async-micro-batch-planning-enabled streaming-snapshot-polling-interval-ms"
                  + " async-queue-preload-file-limit async-queue-preload-row-limit");

  private static final List<String> NAMES =
      Stream.of(
              Option.declaredIn(ReadOptions.class, FeedOptions.class).stream().map(Option::key),
              Option.constants(Setting.class, ReadOptions.class).stream()
                  .map(setting -> setting.optionKey()),
              OTHERS.stream())
          .flatMap(names -> names)
          .toList();

  private ReadOptionNames() {}

  public static void check(CaseInsensitiveStringMap options) {
    for (String key : options.asCaseSensitiveMap().keySet()) {
      Optional<String> meant =
          NAMES.stream().anyMatch(key::equalsIgnoreCase)
              ? Optional.empty()
              : NearMiss.of(key, NAMES);
      if (meant.isPresent()) {
        throw ErrorCode.INVALID_OPTION.error(
            "There is no read option %s. Did you mean %s?", key, meant.get());
      }
    }
  }
}
