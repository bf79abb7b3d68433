package io.serac.spark.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.ScanPlan;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.convert.SparkValues;
import io.serac.spark.source.LoadedTable;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Answers count, min and max from the manifests, where those give the exact answer. */
final class Aggregates {
  private Aggregates() {}

  /** One aggregate. {@code column} is null for {@code count(*)}. */
  private record Term(AggregateFunc function, @Nullable Field column) {
    Type type() {
      return column == null || function instanceof Count ? Type.Simple.LONG : column.type();
    }
  }

  /** The planner is given the fields whose statistics are needed. */
  static Optional<Scan> answer(
      LoadedTable table, Aggregation aggregation, Function<Set<Integer>, ScanPlan> planner) {
    List<Term> terms =
        Stream.of(aggregation.aggregateExpressions())
            .flatMap(function -> term(table.schema(), function).stream())
            .toList();
    if (aggregation.groupByExpressions().length > 0
        || terms.size() < aggregation.aggregateExpressions().length) {
      return Optional.empty();
    }
    Set<Integer> fields =
        terms.stream().map(Term::column).filter(Objects::nonNull).map(Field::id).collect(toSet());
    List<PlannedFile> files = planner.apply(fields).files();
    StructType schema = new StructType();
    GenericInternalRow row = new GenericInternalRow(terms.size());
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      if (!files.stream().allMatch(file -> file.allRowsMatch() && isKnown(term, file))) {
        return Optional.empty();
      }
      schema = schema.add(term.function().describe(), SparkTypes.toSpark(term.type()));
      row.update(i, SparkValues.toSpark(term.type(), value(term, files)));
    }
    return Optional.of(new LocalRows("statistics of " + table.name(), schema, List.of(row)));
  }

  private static Optional<Term> term(Schema schema, AggregateFunc function) {
    if (function instanceof CountStar) {
      return Optional.of(new Term(function, null));
    }
    boolean isCount = function instanceof Count count && !count.isDistinct();
    if (!isCount && !(function instanceof Min || function instanceof Max)) {
      return Optional.empty();
    }
    return SparkFilters.column(schema, function.children()[0])
        .filter(field -> field.type().isOrdered() && (isCount || hasExactBounds(field.type())))
        .map(field -> new Term(function, field));
  }

  /** Bounds of text and bytes may have been cut short, whatever the table's settings are now. */
  private static boolean hasExactBounds(Type type) {
    return switch (type.kind()) {
      case STRING, UUID, FIXED, BINARY -> false;
      default -> true;
    };
  }

  private static boolean isKnown(Term term, PlannedFile file) {
    Field column = term.column();
    if (column == null) {
      return file.liveRows().isPresent();
    }
    ColumnStats stats = file.file().stats().get(column.id());
    if (!file.deletes().isEmpty()
        || stats == null
        || stats.nullCount() == null
        || !Objects.equals(stats.valueCount(), file.file().recordCount())) {
      return false;
    }
    ValueRange range = file.file().range(column.id(), column.type());
    Object bound = bound(term, range);
    // Parquet records either zero as both, so a bound of zero does not tell which is stored.
    boolean isZero =
        column.type().isFloatingPoint()
            && bound instanceof Number number
            && number.doubleValue() == 0;
    return term.function() instanceof Count
        || (!range.mayHaveNaN() && !isZero && (bound != null || !range.mayHaveOrdinary()));
  }

  private static @Nullable Object value(Term term, List<PlannedFile> files) {
    Field column = term.column();
    if (column == null) {
      return files.stream().mapToLong(file -> file.liveRows().orElseThrow()).sum();
    } else if (term.function() instanceof Count) {
      return files.stream()
          .map(PlannedFile::file)
          .mapToLong(
              file ->
                  file.recordCount()
                      - requireNonNull(requireNonNull(file.stats().get(column.id())).nullCount()))
          .sum();
    }
    Comparator<Object> order = Values::compare;
    return files.stream()
        .map(file -> file.file().range(column.id(), column.type()))
        .filter(ValueRange::mayHaveOrdinary)
        .map(range -> requireNonNull(bound(term, range)))
        .min(term.function() instanceof Min ? order : order.reversed())
        .orElse(null);
  }

  private static @Nullable Object bound(Term term, ValueRange range) {
    return term.function() instanceof Min ? range.lower() : range.upper();
  }
}
