package io.serac.spark.parquet.read.column;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import io.serac.spark.parquet.read.decode.Decoder;
import io.serac.spark.parquet.read.decode.Decoders;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.parquet.read.file.Page;
import io.serac.spark.parquet.read.file.Pages;
import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Capacity;
import org.jspecify.annotations.Nullable;

/**
 * The values that a leaf has in one batch. They stay dictionary ids for as long as they can, so a
 * filter looks up verdicts, and only the rows that pass it are looked up in the dictionary.
 */
public final class LeafValues {
  /** Where at least one value in this many is wanted, decoding all beats stepping between them. */
  private static final int DENSE = 12;

  private final FileField leaf;
  private final Conversion conversion;
  private final Pages pages;
  private final ByteHeap heap = new ByteHeap();

  /** The heap's bytes up to here outlive a batch, because the dictionary is among them. */
  private int heapFloor;

  private long @Nullable [] dictionary;
  private @Nullable Page page;
  private @Nullable Decoder decoder;
  private long[] slots = {};
  private int size;
  private boolean holdsIds;

  LeafValues(FileField leaf, Conversion conversion, Pages pages) {
    this.leaf = leaf;
    this.conversion = conversion;
    this.pages = pages;
  }

  public long[] slots() {
    return slots;
  }

  public byte[] heap() {
    return heap.bytes();
  }

  /** Whether the slots are indexes into the {@link #dictionary}, and 0 for nulls. */
  public boolean holdsIds() {
    return holdsIds;
  }

  /** The slots of the chunk's dictionary, read at first need. Empty if it has none. */
  public long[] dictionary() {
    if (dictionary == null) {
      Page entries = pages.readDictionary();
      dictionary = new long[entries == null ? 0 : entries.count()];
      if (entries != null) {
        decoderOf(entries).read(dictionary, 0, dictionary.length);
        conversion.apply(dictionary, 0, dictionary.length, heap);
        heapFloor = heap.size();
      }
    }
    return dictionary;
  }

  /** Replaces ids with their values. */
  public void resolve() {
    if (holdsIds) {
      lookUp(0, size);
      holdsIds = false;
    }
  }

  /** For ids that are handed on as they are. */
  public void checkIds() {
    verify(
        Levels.allAtMost(slots, size, dictionary().length - 1),
        "column %s refers to entries that its dictionary lacks",
        leaf.path());
  }

  /** Keeps the slots at these ascending indexes. */
  public void retain(int[] indexes, int count) {
    Levels.gather(slots, indexes, count, slots, 0);
    size = count;
  }

  void startChunk() {
    dictionary = null;
    heapFloor = 0;
    startBatch();
  }

  void startBatch() {
    heap.truncate(heapFloor);
    size = 0;
    holdsIds = false;
  }

  void startPage(Page next) {
    page = next;
    decoder = null;
  }

  void skip(int count) {
    if (count > 0) {
      decoder().skip(count);
    }
  }

  void read(int count) {
    if (count > 0) {
      makeRoom(count);
      decoder().read(slots, size, count);
      accept(count);
    }
  }

  /**
   * Reads the values numbered by a range of {@code indexes}, and stops after the last of them.
   *
   * @param next the number of the page's next value
   */
  void pick(int[] indexes, int from, int to, int next) {
    int count = to - from;
    int first = indexes[from];
    int span = indexes[to - 1] - first + 1;
    Decoder values = decoder();
    values.skip(first - next);
    if (span / DENSE < count) {
      makeRoom(span);
      values.read(slots, size, span);
      if (span > count) {
        closeGaps(indexes, from, count);
      }
    } else {
      makeRoom(count);
      values.read(slots, size, 1);
      for (int i = 1; i < count; i++) {
        values.skip(indexes[from + i] - indexes[from + i - 1] - 1);
        values.read(slots, size + i, 1);
      }
    }
    accept(count);
  }

  private void closeGaps(int[] indexes, int from, int count) {
    long[] all = slots;
    int at = size;
    int shift = at - indexes[from];
    for (int i = 0; i < count; i++) {
      all[at + i] = all[indexes[from + i] + shift];
    }
  }

  /** Moves the values apart, so that each null has a slot too. */
  void spread(Levels levels) {
    FileField.Depth depth = leaf.depth();
    int total = 0;
    for (int entry = 0; entry < levels.size(); entry++) {
      total += levels.definitionAt(entry) >= depth.present() ? 1 : 0;
    }
    slots = Capacity.atLeast(slots, total);
    int values = size;
    for (int entry = levels.size() - 1, slot = total; slot > values; entry--) {
      int definition = levels.definitionAt(entry);
      if (definition >= depth.present()) {
        slots[--slot] = definition == depth.defined() ? slots[--values] : 0;
      }
    }
    size = total;
  }

  private void makeRoom(int count) {
    slots = Capacity.atLeast(slots, (long) size + count);
  }

  /** Takes in the values just decoded. A batch holds either ids alone or none. */
  private void accept(int count) {
    if (!Decoders.usesDictionary(requireNonNull(page).encoding())) {
      resolve();
      conversion.apply(slots, size, size + count, heap);
    } else if (size == 0) {
      holdsIds = true;
    } else if (!holdsIds) {
      lookUp(size, size + count);
    }
    size += count;
  }

  private void lookUp(int from, int to) {
    long[] entries = dictionary();
    long[] ids = slots;
    for (int i = from; i < to; i++) {
      ids[i] = entries[(int) ids[i]];
    }
  }

  /** Made at first need, because a page of nulls may not even have its encoding's header. */
  private Decoder decoder() {
    if (decoder == null) {
      decoder = decoderOf(requireNonNull(page));
    }
    return decoder;
  }

  private Decoder decoderOf(Page source) {
    return Decoders.values(source.encoding(), leaf.element(), source.values(), heap);
  }
}
