package io.serac.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import io.serac.core.catalog.jdbc.JdbcOptions;
import io.serac.core.catalog.rest.RestOptions;
import io.serac.core.compaction.CompactionOptions;
import io.serac.core.option.Option;
import io.serac.core.view.ViewProperties;
import io.serac.spark.catalog.CatalogOptions;
import io.serac.spark.catalog.DeclaredProperties;
import io.serac.spark.hive.HiveSettings;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.read.FeedOptions;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.rowlevel.MergeKeys;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.Setting;
import io.serac.spark.storage.S3Options;
import io.serac.spark.write.FileCopier;
import io.serac.spark.write.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates the configuration page from the declarations; {@code -Dserac.regenerate} saves it. */
class ConfigurationPageTest {
  private static final Path PAGE = Path.of("../docs/configuration.md");
  private static final String INTRODUCTION =
      """
      # Configuration

      This page is generated: `mvn test -pl connector -am -Dtest=ConfigurationPageTest -Dserac.regenerate`.

      A statement's option takes precedence over a session setting, which takes precedence over a table property. A key
      that ends in a dot is a prefix, which you complete with a name. A choice may be in any letter case, and sizes and times
      [may have units](sql.md#table-properties), as in `64 MB` or `7 days`. The options of a [catalog](catalogs.md),
      including those for [S3](storage.md), are set as `spark.sql.catalog.NAME.KEY`.
      """;

  @Test
  void thePageListsWhatIsDeclared() throws IOException, IllegalAccessException {
    Map<String, String> overrides = new HashMap<>();
    for (Class<?> holder : List.of(ReadOptions.class, WriteOptions.class)) {
      for (var constant : holder.getFields()) {
        if (constant.get(null) instanceof Setting<?> setting) {
          String session =
              setting.sessionKey() == null ? "" : ", setting `" + setting.sessionKey() + "`";
          overrides.put(
              setting.property().key(), " Option `" + setting.optionKey() + "`" + session + ".");
        }
      }
    }
    List<Option<?>> reads = Option.declaredIn(ReadOptions.class, FeedOptions.class);
    List<Option<?>> writes = Option.declaredIn(WriteOptions.class);
    Predicate<Option<?>> ofSession = option -> option.key().startsWith("spark.");
    String page =
        INTRODUCTION
            + section("Table properties", DeclaredProperties.ALL.stream(), overrides)
            + section("View properties", ViewProperties.class)
            + section("Read options", reads.stream().filter(ofSession.negate()), Map.of())
            + section("Write options", writes.stream().filter(ofSession.negate()), Map.of())
            + section("Compaction options", CompactionOptions.class)
            + section(
                "Session settings",
                Option.declaredIn(
                        ReadOptions.class,
                        WriteOptions.class,
                        AuditSession.class,
                        MergeKeys.class,
                        FileCopier.class,
                        Cleanups.class)
                    .stream()
                    .filter(ofSession),
                Map.of())
            + section("Catalog options", CatalogOptions.class)
            + section("Hive settings", HiveSettings.class)
            + section("JDBC catalog options", JdbcOptions.class)
            + section("REST catalog options", RestOptions.class)
            + section("S3 options", S3Options.class);

    if (System.getProperty("serac.regenerate") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).hasContent(page);
  }

  private static String section(String title, Class<?> holder) {
    return section(title, Option.declaredIn(holder).stream(), Map.of());
  }

  private static String section(
      String title, Stream<Option<?>> options, Map<String, String> notes) {
    return options
        .distinct()
        .sorted(Comparator.comparing(Option::key))
        .map(
            option ->
                "| `%s` | %s | %s%s |\n"
                    .formatted(
                        option.key(),
                        Strings.isNullOrEmpty(option.defaultText())
                            ? ""
                            : "`" + option.defaultText() + "`",
                        option.doc(),
                        notes.getOrDefault(option.key(), "")))
        .collect(
            joining("", "\n## " + title + "\n\n| Key | Default | Meaning |\n|---|---|---|\n", ""));
  }
}
