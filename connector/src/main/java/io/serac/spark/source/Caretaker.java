package io.serac.spark.source;

import io.serac.core.metadata.TableMetadata;

/** The way from a write to automatic maintenance. */
public interface Caretaker {
  Caretaker NONE = (committed, manner) -> {};

  enum Manner {
    /** Before the call returns, as a batch needs: its process may end at once. */
    INLINE,
    /** In a daemon thread, outside the caller's job group, as a stream needs. */
    BACKGROUND
  }

  /**
   * Does whatever is due after a user's commit to main, which mostly is nothing. It throws nothing,
   * and does nothing while this process is still maintaining the table.
   */
  void after(TableMetadata committed, Manner manner);
}
