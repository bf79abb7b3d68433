package io.serac.spark.write;

import io.serac.core.metadata.Positions;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Row positions on their way from a task to the driver: in the message, or if many, in a file. */
public sealed interface RowSet extends Serializable {
  Positions load(Storage storage);

  static Positions union(List<RowSet> sets, Storage storage) {
    Positions all = new Positions();
    sets.forEach(set -> all.addAll(set.load(storage)));
    return all;
  }

  record Inline(Positions positions) implements RowSet {
    @Override
    public Positions load(Storage storage) {
      return positions;
    }
  }

  record Spilled(String path, long offset, int length) implements RowSet {
    @Override
    public Positions load(Storage storage) {
      try (InputFile file = storage.open(path, Storage.UNKNOWN_LENGTH)) {
        return Positions.readFrom(
            new DataInputStream(new ByteArrayInputStream(file.read(offset, length))));
      } catch (IOException e) {
        throw StorageErrors.corrupt(path, e);
      }
    }
  }
}
