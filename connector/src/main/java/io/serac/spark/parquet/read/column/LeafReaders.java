package io.serac.spark.parquet.read.column;

import static java.util.Objects.requireNonNull;

import io.serac.core.type.Type;
import io.serac.spark.parquet.read.file.Decompressor;
import io.serac.spark.parquet.read.file.FileBytes;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.parquet.read.file.Pages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The readers of all the leaves that one request needs. */
public final class LeafReaders {
  private final FileBytes file;
  private final Decompressor decompressor;
  private final Map<Key, LeafReader> typed = new HashMap<>();
  private final List<LeafReader> all = new ArrayList<>();

  private record Key(int column, Type type) {}

  public LeafReaders(FileBytes file, Decompressor decompressor) {
    this.file = file;
    this.decompressor = decompressor;
  }

  /** The reader of a leaf's values. A column that is both tested and returned is read once. */
  public LeafReader of(FileField leaf, Type type) {
    return typed.computeIfAbsent(
        new Key(leaf.column(), type),
        key -> add(leaf, requireNonNull(Conversions.find(leaf, type))));
  }

  /** A reader of its own for the levels of some leaf in a group. */
  public LeafReader witnessOf(FileField group) {
    return add(group.witness(), Conversion.NONE);
  }

  public List<LeafReader> all() {
    return all;
  }

  private LeafReader add(FileField leaf, Conversion conversion) {
    LeafReader reader = new LeafReader(leaf, conversion, new Pages(file, decompressor));
    all.add(reader);
    return reader;
  }
}
