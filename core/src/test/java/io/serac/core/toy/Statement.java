package io.serac.core.toy;

import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import java.util.List;

/** Something done to the toy table: how an engine does it, and what it must do to the rows. */
public interface Statement {
  /** Reads {@code seen} and writes the data files, as an engine does before it commits. */
  Operation prepare(Client client, TableMetadata seen);

  /** What a commit must do, given the table's rows when it was read and when it is committed. */
  default RowDelta owed(List<ToyRow> read, List<ToyRow> now) {
    return new RowDelta(List.of(), List.of());
  }

  /**
   * Whether this may fail although storage is sound, given that others changed the schema or not.
   */
  default boolean mayFailWith(ErrorCode code, boolean schemaChanged) {
    return false;
  }
}
