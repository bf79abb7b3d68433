package io.serac.spark.write;

import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.type.Type;
import io.serac.spark.convert.FieldReader;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Computes the partitions of rows. */
public final class Partitioner {
  private final PartitionSpec spec;
  private final @Nullable FieldReader[] sources;
  private final @Nullable Object[] values;
  private Partition last;

  public Partitioner(PartitionSpec spec, Type.Struct columns) {
    this.spec = spec;
    sources = new FieldReader[spec.fields().size()];
    for (int i = 0; i < sources.length; i++) {
      PartitionField field = spec.fields().get(i);
      sources[i] = field.isDropped() ? null : new FieldReader(columns, field.sourceId());
    }
    values = new Object[sources.length];
    last = Partition.of(spec.id(), values.clone());
  }

  /** Returns the same object for as long as the partition stays the same. */
  public Partition partitionOf(InternalRow row) {
    boolean changed = false;
    for (int i = 0; i < sources.length; i++) {
      FieldReader source = sources[i];
      Object value = source == null ? null : source.read(row);
      if (source != null && value != null) {
        value = spec.fields().get(i).transform().apply(source.type(), value);
      }
      changed |= !Objects.equals(value, values[i]);
      values[i] = value;
    }
    if (changed) {
      last = Partition.of(spec.id(), values.clone());
    }
    return last;
  }
}
