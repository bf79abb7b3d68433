package io.serac.core.verify;

import io.serac.core.metadata.ContentFile;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decodes the files that are in a data format, which only an engine knows. */
public interface RowSource extends Serializable {
  /** Whether the engine has a type for these values, the fields inside them aside. */
  boolean canRead(Type type);

  /** Decodes the columns in every row, deleted ones too, and hands on some fields' values. */
  void read(
      ContentFile file,
      Type.Struct columns,
      List<Integer> fieldIds,
      Consumer<List<@Nullable Object>> sink);
}
