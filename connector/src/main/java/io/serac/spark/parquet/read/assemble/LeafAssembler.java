package io.serac.spark.parquet.read.assemble;

import static com.google.common.base.Verify.verify;

import io.serac.core.type.Type;
import io.serac.spark.parquet.read.column.LeafReader;
import io.serac.spark.parquet.read.column.LeafValues;
import io.serac.spark.vector.ValueVector;
import java.util.List;

/** A field that is one column of the file. */
final class LeafAssembler implements Assembler {
  /** The strings of a larger dictionary repeat too seldom to be worth keeping. */
  private static final int MAX_SHARED_STRINGS = 1 << 14;

  private final boolean isString;
  private final LeafReader reader;
  private final NullFlags nulls;
  private final ValueVector vector;

  LeafAssembler(Type type, LeafReader reader) {
    this.isString = type.kind() == Type.Kind.STRING;
    this.reader = reader;
    this.nulls = new NullFlags(reader.leaf().depth(), reader.levels());
    this.vector = new ValueVector(type, List.of());
  }

  @Override
  public ValueVector vector() {
    return vector;
  }

  @Override
  public void assemble(int count) {
    verify(!reader.levels().allDefined() || reader.levels().size() == count, NullFlags.DISAGREE);
    nulls.mark(vector, count);
    LeafValues values = reader.values();
    if (isString && values.holdsIds() && values.dictionary().length <= MAX_SHARED_STRINGS) {
      values.checkIds();
      vector.setDictionary(values.dictionary());
    } else {
      values.resolve();
      vector.setDictionary(null);
    }
    vector.setSlots(values.slots());
    vector.setHeap(values.heap());
  }
}
