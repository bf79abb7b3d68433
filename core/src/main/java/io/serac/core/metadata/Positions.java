package io.serac.core.metadata;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** A set of row positions in one file, such as its deleted rows. Not thread-safe to change. */
public final class Positions implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The low 32 bits of each position, by its high 32 bits. No bitmap is empty. */
  private final TreeMap<Integer, RoaringBitmap> bitmaps = new TreeMap<>();

  public static Positions of(long... positions) {
    Positions set = new Positions();
    Arrays.stream(positions).forEach(set::add);
    return set;
  }

  public void add(long position) {
    bitmapAt((int) (position >>> 32)).add((int) position);
  }

  public void addAll(Positions others) {
    others.bitmaps.forEach((high, bitmap) -> bitmapAt(high).or(bitmap));
  }

  private RoaringBitmap bitmapAt(int high) {
    return bitmaps.computeIfAbsent(high, absent -> new RoaringBitmap());
  }

  /** A new set of the positions here that are not in {@code others}. */
  public Positions minus(Positions others) {
    Positions rest = new Positions();
    bitmaps.forEach(
        (high, bitmap) -> {
          RoaringBitmap left =
              RoaringBitmap.andNot(bitmap, others.bitmaps.getOrDefault(high, new RoaringBitmap()));
          if (!left.isEmpty()) {
            rest.bitmaps.put(high, left);
          }
        });
    return rest;
  }

  /** A new set of the positions from {@code start} up to but not {@code end} that are not here. */
  public Positions complement(long start, long end) {
    Positions all = new Positions();
    for (long first = start >>> 32 << 32; first < end && start < end; first += 1L << 32) {
      all.bitmapAt((int) (first >>> 32))
          .add(Math.max(start - first, 0), Math.min(end - first, 1L << 32));
    }
    return all.minus(this);
  }

  public boolean contains(long position) {
    RoaringBitmap bitmap = bitmaps.get((int) (position >>> 32));
    return bitmap != null && bitmap.contains((int) position);
  }

  /** How many of the positions are less than {@code position}. */
  public long countBelow(long position) {
    int high = (int) (position >>> 32);
    long count = 0;
    for (Map.Entry<Integer, RoaringBitmap> part : bitmaps.headMap(high, true).entrySet()) {
      long end = part.getKey() == high ? position & 0xFFFFFFFFL : 1L << 32;
      count += end == 0 ? 0 : part.getValue().rankLong((int) (end - 1));
    }
    return count;
  }

  public boolean intersects(Positions others) {
    return minus(others).size() < size();
  }

  public long size() {
    return bitmaps.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  public boolean isEmpty() {
    return bitmaps.isEmpty();
  }

  public void forEach(LongConsumer action) {
    forEachBetween(0, Long.MAX_VALUE, action);
  }

  /** Visits, in ascending order, the positions from {@code start} up to but not {@code end}. */
  public void forEachBetween(long start, long end, LongConsumer action) {
    for (Map.Entry<Integer, RoaringBitmap> part :
        bitmaps.tailMap((int) (start >>> 32)).entrySet()) {
      long first = (long) part.getKey() << 32;
      PeekableIntIterator lows = part.getValue().getIntIterator();
      lows.advanceIfNeeded((int) Math.max(start - first, 0));
      while (lows.hasNext()) {
        long position = first | Integer.toUnsignedLong(lows.next());
        if (position >= end) {
          return;
        }
        action.accept(position);
      }
    }
  }

  /** Writes Roaring's portable 64-bit format, which deletion vectors hold. */
  public void writeTo(DataOutput out) throws IOException {
    out.writeLong(Long.reverseBytes(bitmaps.size()));
    for (Map.Entry<Integer, RoaringBitmap> part : bitmaps.entrySet()) {
      RoaringBitmap compact = part.getValue().clone();
      compact.runOptimize();
      out.writeInt(Integer.reverseBytes(part.getKey()));
      ByteBuffer bytes = ByteBuffer.allocate(compact.serializedSizeInBytes());
      compact.serialize(bytes);
      out.write(bytes.array());
    }
  }

  public static Positions readFrom(DataInput in) throws IOException {
    Positions set = new Positions();
    int lastHigh = -1;
    for (long left = Long.reverseBytes(in.readLong()); left > 0; left--) {
      int high = Integer.reverseBytes(in.readInt());
      if (high <= lastHigh) {
        throw new IOException("the bitmaps of a set of positions are out of order");
      }
      lastHigh = high;
      RoaringBitmap bitmap = Bitmaps.read(in);
      if (!bitmap.isEmpty()) {
        set.bitmaps.put(high, bitmap);
      }
    }
    return set;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Positions that && bitmaps.equals(that.bitmaps);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(size());
  }

  @Override
  public String toString() {
    return size() + " positions";
  }
}
