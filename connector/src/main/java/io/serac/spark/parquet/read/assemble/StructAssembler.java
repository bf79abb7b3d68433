package io.serac.spark.parquet.read.assemble;

import com.google.common.collect.Lists;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.column.Levels;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.vector.ValueVector;
import java.util.List;

/** A struct, which adds only its own nulls to those of its fields. */
final class StructAssembler implements Assembler {
  private final NullFlags nulls;
  private final List<Assembler> children;
  private final ValueVector vector;

  StructAssembler(Type type, FileField.Depth depth, Levels levels, List<Assembler> children) {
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
    for (Assembler child : children) {
      child.assemble(count);
    }
  }
}
