package io.serac.core.scan;

import static java.util.Objects.requireNonNull;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.filter.Match;
import io.serac.core.filter.Projection;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.FileFacts;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Judges manifests and files against one filter, by partition and by statistics. Thread-safe. */
public final class FileMatcher {
  private final TableMetadata table;
  private final Schema schema;
  private final Filter filter;
  private final Map<Integer, SpecView> specs = new ConcurrentHashMap<>();

  public FileMatcher(TableMetadata table, Schema schema, Filter filter) {
    this.table = table;
    this.schema = schema;
    this.filter = filter;
  }

  public Filter filter() {
    return filter;
  }

  /** Judges all the files of a manifest at once. */
  public Match match(Manifest manifest) {
    SpecView spec = spec(manifest.specId());
    List<Manifest.FieldSummary> summaries = manifest.partitions();
    List<Field> fields = spec.type.fields();
    return filter.match(
        predicate ->
            summaries.size() == fields.size()
                ? spec.match(predicate, i -> summaries.get(i).range(fields.get(i).type()))
                : Match.MAYBE);
  }

  public Match match(Partition partition) {
    SpecView spec = spec(partition.specId());
    return filter.match(predicate -> spec.match(predicate, partition));
  }

  /** Judges a data file, whose statistics for the filter's fields must have been read. */
  public Match match(FileFacts file) {
    Partition partition = file.partition();
    SpecView spec = spec(partition.specId());
    return filter.match(
        predicate -> {
          Match match = spec.match(predicate, partition);
          return match == Match.MAYBE
              ? predicate.condition().match(file.range(predicate.fieldId(), predicate.type()))
              : match;
        });
  }

  private SpecView spec(int id) {
    return specs.computeIfAbsent(id, absent -> new SpecView(table.spec(id)));
  }

  /**
   * One predicate as seen from one partition field.
   *
   * @param mayPass holds for every partition with a row that passes
   * @param mayFail holds for every partition with a row that does not
   */
  private record Projected(int position, Filter mayPass, Filter mayFail) {
    Match match(ValueRange range) {
      if (mayPass.match(each -> each.condition().match(range)) == Match.NONE) {
        return Match.NONE;
      }
      boolean noneFails = mayFail.match(each -> each.condition().match(range)) == Match.NONE;
      return noneFails ? Match.ALL : Match.MAYBE;
    }
  }

  /** The filter's predicates, projected onto one spec once. */
  private final class SpecView {
    private final Type.Struct type;
    // By identity, because hashing a long IN list for every file would cost more than the test.
    private final IdentityHashMap<Predicate, List<Projected>> projections = new IdentityHashMap<>();

    SpecView(PartitionSpec spec) {
      type = table.partitionType(spec, schema);
      filter
          .predicates()
          .forEach(predicate -> projections.put(predicate, project(predicate, spec)));
    }

    private List<Projected> project(Predicate predicate, PartitionSpec spec) {
      List<Projected> projected = new ArrayList<>();
      for (int i = 0; i < spec.fields().size(); i++) {
        PartitionField field = spec.fields().get(i);
        Field target = type.fields().get(i);
        if (field.sourceId() == predicate.fieldId()) {
          Function<Condition, Filter> onto =
              condition ->
                  Projection.inclusive(predicate.type(), condition, field.transform(), target);
          Condition condition = predicate.condition();
          Filter nullFails =
              condition.test(null) ? Filter.noRows() : onto.apply(Condition.isNull());
          Filter mayFail = Filter.or(onto.apply(condition.negate()), nullFails);
          projected.add(new Projected(i, onto.apply(condition), mayFail));
        }
      }
      return projected;
    }

    Match match(Predicate predicate, Partition partition) {
      return partition.values().isEmpty()
          ? Match.MAYBE
          : match(predicate, i -> ValueRange.only(partition.values().get(i)));
    }

    Match match(Predicate predicate, IntFunction<ValueRange> ranges) {
      for (Projected projected : requireNonNull(projections.get(predicate))) {
        Match match = projected.match(ranges.apply(projected.position()));
        if (match != Match.MAYBE) {
          return match;
        }
      }
      return Match.MAYBE;
    }
  }
}
