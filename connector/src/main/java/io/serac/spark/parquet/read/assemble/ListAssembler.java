package io.serac.spark.parquet.read.assemble;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Lists;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.column.Levels;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.vector.Capacity;
import io.serac.spark.vector.Slots;
import io.serac.spark.vector.ValueVector;
import java.util.List;

/** A list, or a map: a list with two children. */
final class ListAssembler implements Assembler {
  private final FileField.Depth depth;
  private final Levels levels;
  private final NullFlags nulls;
  private final List<Assembler> children;
  private final ValueVector vector;
  private long[] spans = {};

  ListAssembler(Type type, FileField.Depth depth, Levels levels, List<Assembler> children) {
    this.depth = depth;
    this.levels = levels;
    this.nulls = new NullFlags(depth, levels);
    this.children = children;
    this.vector = new ValueVector(type, Lists.transform(children, Assembler::vector));
  }

  @Override
  public ValueVector vector() {
    return vector;
  }

  @Override
  public void assemble(int count) {
    nulls.mark(vector, count);
    int elements = findStarts(count);
    long[] starts = spans;
    for (int i = 0; i < count; i++) {
      starts[i] = Slots.span((int) starts[i], (int) (starts[i + 1] - starts[i]));
    }
    vector.setSlots(starts);
    for (Assembler child : children) {
      child.assemble(elements);
    }
  }

  /** Notes where each list starts, then where the last ends. Lengths vary, so it never branches. */
  private int findStarts(int count) {
    spans = Capacity.atLeast(spans, levels.size() + 1L);
    long[] starts = spans;
    int outer = depth.repetition();
    int present = depth.present();
    int defined = depth.defined();
    int lists = 0;
    int elements = 0;
    for (int entry = 0; entry < levels.size(); entry++) {
      int repetition = levels.repetitionAt(entry);
      int definition = levels.definitionAt(entry);
      starts[lists] = elements;
      lists += ((repetition - outer - 1) & (present - 1 - definition)) >>> 31;
      elements += ((repetition - outer - 2) & (defined - definition)) >>> 31;
    }
    verify(lists == count, NullFlags.DISAGREE);
    starts[lists] = elements;
    return elements;
  }
}
