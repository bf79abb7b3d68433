package io.serac.spark.parquet.read.filter;

import static java.util.Objects.requireNonNull;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.assemble.Binding;
import io.serac.spark.parquet.read.column.LeafReaders;
import io.serac.spark.parquet.read.file.Chunk;
import io.serac.spark.parquet.read.file.Footer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request's filter, restated over the columns that one file has. */
public final class FileFilter {
  /** The caller fills these in, so what the file holds does not decide a row. */
  private static final Set<Integer> COMPUTED =
      Set.of(
          ReservedFields.POSITION.id(),
          ReservedFields.ROW_ID.id(),
          ReservedFields.LAST_UPDATED.id());

  private final Footer footer;
  private final Map<Integer, Placed> fields = new HashMap<>();
  private final Map<Integer, FilterColumn> columns = new HashMap<>();
  private final Filter filter;
  private @Nullable RowFilter lastCompiled;

  /** A field, and the nearest struct around it that is in the file. */
  private record Placed(Binding binding, @Nullable Binding storedParent) {}

  public FileFilter(Filter requested, List<Binding> bindings, Footer footer, LeafReaders readers) {
    this.footer = footer;
    index(bindings, null);
    filter = requested.rewrite(this::overStoredFields);
    for (int id : filter.fieldIds()) {
      Binding binding = requireNonNull(fields.get(id)).binding();
      columns.put(
          id, new FilterColumn(requireNonNull(binding.source()), binding.field().type(), readers));
    }
  }

  private void index(List<Binding> bindings, @Nullable Binding storedParent) {
    for (Binding binding : bindings) {
      fields.put(binding.field().id(), new Placed(binding, storedParent));
      if (binding.field().type().kind() == Type.Kind.STRUCT) {
        index(binding.children(), binding.source() == null ? storedParent : binding);
      }
    }
  }

  private Filter overStoredFields(Predicate predicate) {
    Placed placed = fields.get(predicate.fieldId());
    if (placed == null || COMPUTED.contains(predicate.fieldId())) {
      return Filter.allRows();
    } else if (placed.binding().source() != null) {
      return predicate;
    }
    // A field that the file lacks is its constant, but null where the struct around it is.
    boolean constantPasses = predicate.condition().test(placed.binding().constant());
    Binding parent = placed.storedParent();
    if (parent == null || constantPasses == predicate.condition().test(null)) {
      return constantPasses ? Filter.allRows() : Filter.noRows();
    }
    return new Predicate(parent.field(), new Condition.IsNull(constantPasses));
  }

  /** What is left of the filter after the statistics in the footer. It reads nothing. */
  public GroupFilter forGroup(Footer.Group group) {
    Map<Integer, ChunkStatistics> statistics = new HashMap<>();
    columns.forEach(
        (id, column) -> {
          Chunk chunk = footer.chunk(group, column.reader().leaf());
          statistics.put(id, new ChunkStatistics(column, chunk, footer));
        });
    return new GroupFilter(filter, statistics, group.rows());
  }

  public RowFilter compile(Filter residual) {
    if (lastCompiled == null || !lastCompiled.filter().equals(residual)) {
      lastCompiled = new RowFilter(residual, columns);
    }
    return lastCompiled;
  }
}
