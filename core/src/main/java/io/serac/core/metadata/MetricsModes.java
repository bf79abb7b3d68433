package io.serac.core.metadata;

import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Cuts a file's statistics down to what the table wants in its manifests. */
public final class MetricsModes implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Option<MetricsMode> DEFAULT =
      new Option<>(
          "write.metadata.metrics.default",
          "truncate(16)",
          MetricsMode.PARSER,
          "What manifests record about a column: none, counts, truncate(N) or full.");
  public static final Option<MetricsMode> COLUMN =
      new Option<>(
          "write.metadata.metrics.column.",
          null,
          MetricsMode.PARSER,
          "What manifests record about the column whose name follows.");
  public static final Option<Integer> MAX_INFERRED =
      new Option<>(
          "write.metadata.metrics.max-inferred-column-defaults",
          "100",
          Parser.NON_NEGATIVE_INT,
          "How many columns get statistics when no default mode is set.");

  private static final MetricsMode SORTED = MetricsMode.truncate(16);

  private record Rule(MetricsMode mode, BoundTruncation truncation) implements Serializable {
    ColumnStats apply(ColumnStats full) {
      int length = mode.boundLength();
      Bytes lower = full.lower();
      Bytes upper = full.upper();
      return new ColumnStats(
          full.sizeInBytes(),
          full.valueCount(),
          full.nullCount(),
          full.nanCount(),
          length == 0 || lower == null ? null : truncation.lower(lower, length),
          length == 0 || upper == null ? null : truncation.upper(upper, length));
    }
  }

  private final Map<Integer, Rule> rules;
  private final Rule outsideSchema;

  private MetricsModes(Map<Integer, Rule> rules, MetricsMode outsideSchema) {
    this.rules = rules;
    this.outsideSchema = new Rule(outsideSchema, BoundTruncation.WHOLE);
  }

  /** A mode set for a column by name wins over the default and over the sort order. */
  public static MetricsModes of(
      Schema schema, Map<String, String> properties, Set<Integer> sortedFieldIds) {
    MetricsMode standard = DEFAULT.from(properties);
    Map<String, MetricsMode> byName = COLUMN.family(properties);
    int limit =
        DEFAULT.find(properties).isPresent() ? Integer.MAX_VALUE : MAX_INFERRED.from(properties);
    Map<Integer, Rule> rules = new HashMap<>();
    for (Field field : leavesOutermostFirst(schema.struct()).toList()) {
      MetricsMode mode = rules.size() < limit ? standard : MetricsMode.NONE;
      if (sortedFieldIds.contains(field.id()) && mode.boundLength() < SORTED.boundLength()) {
        mode = SORTED;
      }
      mode = byName.getOrDefault(schema.nameOf(field.id()), mode);
      rules.put(field.id(), new Rule(mode, BoundTruncation.of(field.type())));
    }
    return new MetricsModes(rules, standard);
  }

  private static Stream<Field> leavesOutermostFirst(Type type) {
    return Stream.concat(
        type.fields().stream().filter(field -> !field.type().isNested()),
        type.fields().stream().map(Field::type).flatMap(MetricsModes::leavesOutermostFirst));
  }

  /** What to record of a file's untruncated statistics, by field id. */
  public Map<Integer, ColumnStats> apply(Map<Integer, ColumnStats> full) {
    Map<Integer, ColumnStats> kept = new LinkedHashMap<>();
    full.forEach(
        (fieldId, stats) -> {
          Rule rule = rules.getOrDefault(fieldId, outsideSchema);
          if (rule.mode().hasCounts()) {
            kept.put(fieldId, rule.apply(stats));
          }
        });
    return kept;
  }
}
