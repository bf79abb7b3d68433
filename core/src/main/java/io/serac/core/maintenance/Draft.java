package io.serac.core.maintenance;

import io.serac.core.error.SeracException;
import io.serac.core.storage.Storage;
import java.util.UUID;

/**
 * A file that must get a given name, though several attempts at a task may write it. Each writes
 * under a name of its own, and any whole one will do.
 */
record Draft(Storage storage, String path, String target) {
  static Draft of(Storage storage, String target) {
    return new Draft(storage, target + "." + UUID.randomUUID() + ".tmp", target);
  }

  void finishWith(byte[] content) {
    storage.write(path, content);
    finish();
  }

  /** Gives the file at {@link #path} its name, unless another attempt's has it. */
  void finish() {
    try {
      storage.move(path, target);
    } catch (SeracException e) {
      if (!storage.fileExists(target)) {
        throw e;
      }
      storage.delete(path);
    }
  }
}
