package io.serac.spark.parquet.read.assemble;

import io.serac.spark.vector.ValueVector;

/** Shows what the leaves below one field have just read as that field's vector. */
public interface Assembler {
  ValueVector vector();

  /** The count is the batch's rows or, inside a list, all its elements in the batch. */
  void assemble(int count);
}
