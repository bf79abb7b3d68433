package io.serac.spark.parquet.read.assemble;

import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.column.LeafReader;
import io.serac.spark.parquet.read.column.LeafReaders;
import io.serac.spark.parquet.read.column.Levels;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.vector.Constants;
import io.serac.spark.vector.Selection;
import io.serac.spark.vector.ValueVector;
import java.util.ArrayList;
import java.util.List;

/** Builds the assemblers of a projection, and notes the leaves that they need. */
public final class Assemblers {
  private final LeafReaders readers;
  private final Selection selection;
  private final List<LeafReader> leaves = new ArrayList<>();

  private record Constant(ValueVector vector) implements Assembler {
    @Override
    public void assemble(int count) {}
  }

  public Assemblers(LeafReaders readers, Selection selection) {
    this.readers = readers;
    this.selection = selection;
  }

  /** These must have read the selection before anything is assembled. */
  public List<LeafReader> leaves() {
    return leaves;
  }

  public Assembler of(Binding binding) {
    Type type = binding.field().type();
    FileField source = binding.source();
    if (binding.field().id() == ReservedFields.POSITION.id()) {
      return new PositionAssembler(selection);
    } else if (source == null) {
      return new Constant(Constants.vector(type, binding.constant()));
    } else if (source.shape() == FileField.Shape.LEAF) {
      LeafReader reader = readers.of(source, type);
      leaves.add(reader);
      return new LeafAssembler(type, reader);
    }
    int first = leaves.size();
    List<Assembler> children = binding.children().stream().map(this::of).toList();
    if (leaves.size() == first) {
      leaves.add(readers.witnessOf(source));
    }
    Levels levels = leaves.get(first).levels();
    if (source.shape() != FileField.Shape.STRUCT) {
      return new ListAssembler(type, source.depth(), levels, children);
    } else if (type.kind() != Type.Kind.VARIANT) {
      return new StructAssembler(type, source.depth(), levels, children);
    }
    Type parts = new Type.Struct(binding.children().stream().map(Binding::field).toList());
    return new VariantAssembler(
        parts, new StructAssembler(parts, source.depth(), levels, children));
  }
}
