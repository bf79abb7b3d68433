package io.serac.core.keyed;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.serac.core.metadata.ContentFile;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An index of every row, deleted or not, of some data files. Rows are numbered through the files in
 * turn, and their entries are divided among the shards by prefix.
 */
public record Run(List<Covered> files, List<Shard> shards) implements Serializable {
  private static final int ENTRIES_PER_SHARD = 2_000_000;

  public record Covered(String path, long sizeInBytes, long rows) implements Serializable {
    public static Covered of(ContentFile file) {
      return new Covered(file.path(), file.sizeInBytes(), file.recordCount());
    }
  }

  public static int shardsFor(long rows) {
    return Math.toIntExact(1 + rows / ENTRIES_PER_SHARD);
  }

  /** The number of each file's first row, and then of all rows. */
  public static long[] firstRows(List<Covered> files) {
    long[] firsts = new long[files.size() + 1];
    for (int i = 0; i < files.size(); i++) {
      firsts[i + 1] = firsts[i] + files.get(i).rows();
    }
    return firsts;
  }

  public long size() {
    return shards.stream().mapToLong(Shard::size).sum();
  }

  public List<ShardFile> shardFiles() {
    return ImmutableList.copyOf(Iterables.filter(shards, ShardFile.class));
  }

  List<Shard> shardsWith(Prefixes wanted) {
    int count = shards.size();
    return IntStream.range(0, count)
        .filter(
            i ->
                wanted.anyBetween(
                    KeyHash.firstPrefixOf(i, count), KeyHash.firstPrefixOf(i + 1, count) - 1))
        .mapToObj(shards::get)
        .toList();
  }
}
