package io.serac.spark.parquet.read.assemble;

import static com.google.common.base.Verify.verify;

import io.serac.spark.parquet.read.column.Levels;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.vector.Capacity;
import io.serac.spark.vector.ValueVector;

/** Finds the nulls of one field in the levels of a leaf at or below it. */
final class NullFlags {
  static final String DISAGREE = "the columns of a nested field disagree about its length";

  private final FileField.Depth depth;
  private final Levels levels;
  private boolean[] flags = {};

  NullFlags(FileField.Depth depth, Levels levels) {
    this.depth = depth;
    this.levels = levels;
  }

  void mark(ValueVector vector, int count) {
    if (levels.allDefined()) {
      vector.setNulls(flags, 0);
      return;
    }
    flags = Capacity.atLeast(flags, levels.size());
    int slots = 0;
    int nulls = 0;
    for (int entry = 0; entry < levels.size(); entry++) {
      int definition = levels.definitionAt(entry);
      if (definition >= depth.present() && levels.repetitionAt(entry) <= depth.repetition()) {
        int isNull = (definition - depth.defined()) >>> 31;
        flags[slots++] = isNull != 0;
        nulls += isNull;
      }
    }
    verify(slots == count, DISAGREE);
    vector.setNulls(flags, nulls);
  }
}
