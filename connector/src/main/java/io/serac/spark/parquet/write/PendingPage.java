package io.serac.spark.parquet.write;

/** What a column has gathered since its last page: an entry for each value, null or empty list. */
final class PendingPage {
  private final ValueBuffer values;
  private final Levels repetitions;
  private final Levels definitions;
  private int nullCount;

  PendingPage(Leaf leaf) {
    this.values = ValueBuffer.of(leaf);
    this.repetitions = new Levels(leaf.maxRepetition(), 0);
    this.definitions = new Levels(leaf.maxDefinition(), leaf.maxDefinition());
  }

  /** Starts an entry. For a value, the caller then adds it to {@link #values}. */
  void startEntry(int repetition) {
    if (repetition != 0) {
      repetitions.set(entryCount(), repetition);
    }
  }

  void addNull(int repetition, int definition) {
    startEntry(repetition);
    definitions.set(entryCount(), definition);
    nullCount++;
  }

  ValueBuffer values() {
    return values;
  }

  Levels repetitions() {
    return repetitions;
  }

  Levels definitions() {
    return definitions;
  }

  int nullCount() {
    return nullCount;
  }

  int entryCount() {
    return values.count + nullCount;
  }

  long memory() {
    return values.memory() + repetitions.memory() + definitions.memory();
  }

  /** Starts the next page, once the levels have been drained. */
  void clear() {
    values.truncate(0);
    nullCount = 0;
  }
}
