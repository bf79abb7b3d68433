package io.serac.core.metadata;

import io.serac.core.filter.ValueRange;
import io.serac.core.type.Type;

/** As much of a manifest's entry as it takes to skip its file. */
public interface FileFacts {
  Partition partition();

  long sizeInBytes();

  /** What a field that is not repeated may hold in the file. */
  ValueRange range(int fieldId, Type type);
}
