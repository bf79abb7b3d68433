package io.serac.spark.catalog;

import com.google.common.base.Splitter;
import io.serac.core.error.ErrorCode;
import io.serac.core.option.Option;
import io.serac.spark.source.NearMiss;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a mistyped catalog option from one that is meant for Iceberg or one of its plug-ins. */
final class OptionNames {
  private static final Logger LOG = LoggerFactory.getLogger(OptionNames.class);
  private static final int MAX_TYPOS = 2;

  /** Iceberg's options that may stay in a configuration. One that ends in a dot is a prefix. */
  private static final List<String> TOLERATED =
      Splitter.on(' ')
          .splitToList(
              "adls. app-id app-name avro-enabled cache-enabled cache. client-pool-cache-keys clients"
                  + " gcp. gcs. glue. http-client. io. lock-impl lock. metrics-reporter-impl orc-enabled oss."
                  + " parquet-enabled ref rest. retryable_status_codes user"
                  + " client.legacy-md5-plugin-enabled s3.acceleration-enabled s3.access-grants."
                  + " s3.analytics-accelerator. s3.checksum-enabled s3.chunked-encoding-enabled s3.crt."
                  + " s3.delete-enabled s3.delete.num-threads s3.directory-bucket. s3.dualstack-enabled"
                  + " s3.multipart.num-threads s3.multipart.threshold s3.preload-client-enabled"
                  + " s3.remote-signing-enabled s3.retry.max-wait-ms s3.retry.min-wait-ms"
                  + " rest-metrics-reporting-enabled snapshot-loading-mode token-exchange-enabled"
                  + " token-expires-in-ms token-refresh-enabled"
                  + " s3.use-arn-region-enabled s3.write.namespace-tag-enabled s3.write.table-tag-enabled");

  private OptionNames() {}

  /** Refuses a key that is nearly a known one, and logs any other unknown key. */
  static void check(String catalog, Set<String> keys, List<Option<?>> declared) {
    List<String> known =
        Stream.concat(declared.stream().map(Option::key), TOLERATED.stream()).toList();
    for (String key : keys) {
      String given = key.toLowerCase(Locale.ROOT);
      ToIntFunction<String> distance =
          name -> NearMiss.typos(given, NearMiss.corrected(given, name));
      // A prefix takes any key, but not one that is a single letter from an option under it.
      String nearest =
          known.stream()
              .filter(name -> !name.endsWith(".") && distance.applyAsInt(name) <= 1)
              .min(Comparator.comparingInt(distance))
              .orElseGet(() -> Collections.min(known, Comparator.comparingInt(distance)));
      int typos = distance.applyAsInt(nearest);
      // In a short name, two changes make another word.
      if (typos > Math.min(MAX_TYPOS, nearest.length() / 2)) {
        LOG.warn("Catalog {} ignores the unknown option {}", catalog, key);
      } else if (typos > 0) {
        throw ErrorCode.INVALID_OPTION.error(
            "Catalog %s has no option %s. Did you mean %s?",
            catalog, key, NearMiss.corrected(key, nearest));
      }
    }
  }
}
