package io.serac.spark.parquet.read.assemble;

import static java.util.Objects.requireNonNull;

import io.serac.core.type.Type;
import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Capacity;
import io.serac.spark.vector.ValueVector;
import java.util.List;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;

/** A variant, as the value and metadata that Spark expects, whether or not it was shredded. */
final class VariantAssembler implements Assembler {
  private final Assembler parts;
  private final ValueVector storedMetadata;
  private final ShreddedValue stored;
  private final ByteHeap heap = new ByteHeap();
  private final ValueVector value = new ValueVector(Type.Simple.BINARY, List.of());
  private final ValueVector metadata = new ValueVector(Type.Simple.BINARY, List.of());
  private final ValueVector vector = new ValueVector(Type.Simple.VARIANT, List.of(value, metadata));
  private long[] valueSlots = {};
  private long[] metadataSlots = {};
  private boolean[] nulls = {};

  VariantAssembler(Type partsType, Assembler parts) {
    this.parts = parts;
    this.storedMetadata =
        parts.vector().getChild(ShreddedValue.indexOf(partsType, ShreddedValue.METADATA));
    this.stored = new ShreddedValue(partsType, parts.vector());
  }

  @Override
  public ValueVector vector() {
    return vector;
  }

  @Override
  public void assemble(int count) {
    parts.assemble(count);
    valueSlots = Capacity.atLeast(valueSlots, count);
    metadataSlots = Capacity.atLeast(metadataSlots, count);
    nulls = Capacity.atLeast(nulls, count);
    heap.truncate(0);
    for (int row = 0; row < count; row++) {
      nulls[row] = parts.vector().isNullAt(row);
      if (!nulls[row]) {
        assembleRow(row);
      }
    }
    vector.setNulls(nulls, parts.vector().numNulls());
    value.setSlots(valueSlots);
    value.setHeap(heap.bytes());
    metadata.setSlots(metadataSlots);
    metadata.setHeap(heap.bytes());
  }

  private void assembleRow(int row) {
    byte[] names = requireNonNull(storedMetadata.getBinary(row), "a variant has no metadata");
    byte[] whole = stored.isTyped(row) ? null : stored.untyped(row);
    if (whole == null) {
      VariantBuilder builder = new VariantBuilder(false);
      stored.appendTo(builder, row, names);
      Variant rebuilt = builder.result();
      whole = rebuilt.getValue();
      names = rebuilt.getMetadata();
    }
    valueSlots[row] = heap.add(whole);
    metadataSlots[row] = heap.add(names);
  }
}
