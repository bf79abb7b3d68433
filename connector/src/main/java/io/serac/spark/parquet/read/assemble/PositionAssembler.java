package io.serac.spark.parquet.read.assemble;

import io.serac.core.type.Type;
import io.serac.spark.vector.Capacity;
import io.serac.spark.vector.Selection;
import io.serac.spark.vector.ValueVector;
import java.util.List;

/** The position of each row in the file. */
final class PositionAssembler implements Assembler {
  private final Selection selection;
  private final ValueVector vector = new ValueVector(Type.Simple.LONG, List.of());
  private long[] positions = {};

  PositionAssembler(Selection selection) {
    this.selection = selection;
  }

  @Override
  public ValueVector vector() {
    return vector;
  }

  @Override
  public void assemble(int count) {
    positions = Capacity.atLeast(positions, count);
    for (int i = 0; i < count; i++) {
      positions[i] = selection.position(i);
    }
    vector.setSlots(positions);
  }
}
