package io.serac.core.metadata;

import io.serac.core.transform.Transform;
import java.util.List;

/** The order in which writers are asked to lay rows out. Id 0 is always the unsorted order. */
public record SortOrder(int id, List<Key> keys) {
  public static final SortOrder UNSORTED = new SortOrder(0, List.of());

  public SortOrder {
    keys = List.copyOf(keys);
  }

  public boolean isSorted() {
    return !keys.isEmpty();
  }

  /** One sort key, with its sources as in {@link PartitionField}. */
  public record Key(
      List<Integer> sourceIds, Transform transform, boolean ascending, boolean nullsFirst) {
    public int sourceId() {
      return sourceIds.get(0);
    }
  }
}
