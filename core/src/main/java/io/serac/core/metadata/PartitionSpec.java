package io.serac.core.metadata;

import io.serac.core.transform.Transform;
import java.io.Serializable;
import java.util.List;

/** How a table's rows are divided into partitions. */
public record PartitionSpec(int id, List<PartitionField> fields) implements Serializable {
  public static final int FIRST_FIELD_ID = 1000;

  public PartitionSpec {
    fields = List.copyOf(fields);
  }

  public boolean isUnpartitioned() {
    return fields.stream().allMatch(PartitionField::isDropped);
  }

  /** Refuses a spec whose partition values Serac cannot compute. */
  public void checkWritable() {
    for (PartitionField field : fields) {
      if (field.transform() instanceof Transform.Unknown unknown) {
        throw unknown.refusal();
      }
    }
  }
}
