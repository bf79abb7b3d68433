package io.serac.core.keyed;

import io.serac.core.storage.Storage;
import java.io.Serializable;
import java.util.function.ObjLongConsumer;

/** The entries of one range of prefixes, sorted: in a file or, if they are few, in memory. */
public sealed interface Shard extends Serializable permits Shard.Held, ShardFile {
  long size();

  /** Gives the entries whose prefixes are wanted, in order. */
  void read(Storage storage, Prefixes wanted, ObjLongConsumer<KeyHash> sink);

  static Shard hold(Entries entries) {
    return new Held(entries.sorted());
  }

  record Held(Entries entries) implements Shard {
    @Override
    public long size() {
      return entries.size();
    }

    @Override
    public void read(Storage storage, Prefixes wanted, ObjLongConsumer<KeyHash> sink) {
      for (int i = 0; i < entries.size(); i++) {
        if (wanted.anyBetween(entries.prefix(i), entries.prefix(i))) {
          sink.accept(entries.hash(i), entries.row(i));
        }
      }
    }
  }
}
