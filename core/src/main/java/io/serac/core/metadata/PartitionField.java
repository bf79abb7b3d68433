package io.serac.core.metadata;

import io.serac.core.transform.Transform;
import java.io.Serializable;
import java.util.List;

/**
 * One part of a partition's key.
 *
 * @param sourceIds one id, but for a transform of several columns, which Serac does not know
 */
public record PartitionField(int id, String name, List<Integer> sourceIds, Transform transform)
    implements Serializable {

  public PartitionField(int id, String name, int sourceId, Transform transform) {
    this(id, name, List.of(sourceId), transform);
  }

  public int sourceId() {
    return sourceIds.get(0);
  }

  public boolean isIdentity() {
    return transform instanceof Transform.Identity;
  }

  public boolean isDropped() {
    return transform instanceof Transform.AlwaysNull;
  }
}
