package io.serac.core.compaction;

import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The order that a compaction gives rows: by some terms in turn, then along a Z-order curve through
 * others. With neither, rows stay as they are.
 */
public record RowOrder(List<SortTerm> leading, List<SortTerm> interleaved) implements Serializable {
  public static final RowOrder NONE = new RowOrder(List.of(), List.of());

  /** The table's own sort order. */
  public static RowOrder of(TableMetadata table) {
    return new RowOrder(
        table.sortOrder().keys().stream().map(key -> SortTerm.of(table.schema(), key)).toList(),
        List.of());
  }

  /** An order that brings the rows of each partition together first. */
  public RowOrder within(PartitionSpec spec, Schema schema) {
    Stream<SortTerm> partition =
        spec.fields().stream()
            .filter(field -> !field.isDropped())
            .map(
                field ->
                    SortTerm.of(
                        schema,
                        new SortOrder.Key(field.sourceIds(), field.transform(), true, true)));
    return new RowOrder(Stream.concat(partition, leading.stream()).toList(), interleaved);
  }

  public List<SortTerm> terms() {
    return Stream.concat(leading.stream(), interleaved.stream()).toList();
  }

  /** The id of the table's sort order that files in this order have, or that of no order. */
  public int idIn(TableMetadata table) {
    List<SortOrder.Key> keys =
        leading.stream()
            .map(
                term ->
                    new SortOrder.Key(
                        List.of(term.sourceId()),
                        term.transform(),
                        term.ascending(),
                        term.nullsFirst()))
            .toList();
    return table.sortOrders().values().stream()
        .filter(order -> order.keys().equals(keys))
        .mapToInt(SortOrder::id)
        .findFirst()
        .orElse(SortOrder.UNSORTED.id());
  }
}
