package io.serac.it.crash;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Burns down as files come and go. A kill by the clock would nearly always fall into Spark's
 * planning, where nothing can break.
 */
final class Fuse {
  private int changesLeft;

  Fuse(int changes) {
    changesLeft = changes;
  }

  boolean isBurntDown() {
    return changesLeft <= 0;
  }

  /** Watches the folders until the statement ends, or else sets off {@code blast}. */
  void burnDuring(Future<?> statement, List<Path> folders, Runnable blast)
      throws IOException, InterruptedException {
    try (WatchService changes = folders.get(0).getFileSystem().newWatchService()) {
      for (Path folder : folders) {
        folder.register(changes, ENTRY_CREATE, ENTRY_DELETE);
      }
      while (!statement.isDone()) {
        WatchKey key = changes.poll(10, TimeUnit.MILLISECONDS);
        if (key != null) {
          changesLeft -= key.pollEvents().size();
          key.reset();
          if (isBurntDown()) {
            blast.run();
            return;
          }
        }
      }
    }
  }
}
