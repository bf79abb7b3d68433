package io.serac.core.metadata;

import java.io.DataInput;
import java.io.IOException;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.CharIterator;
import org.roaringbitmap.Container;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RunContainer;

/** Reads bitmaps. Roaring believes any order and any count, and then gives wrong answers. */
final class Bitmaps {
  /** Given a buffer of this size, Roaring reads whole containers and not single bytes. */
  private static final int CONTAINER_BYTES = 8192;

  private Bitmaps() {}

  static RoaringBitmap read(DataInput in) throws IOException {
    RoaringBitmap bitmap = new RoaringBitmap();
    try {
      bitmap.deserialize(in, new byte[CONTAINER_BYTES]);
    } catch (NegativeArraySizeException e) {
      throw new IOException("a bitmap has a negative size", e);
    }
    int lastKey = -1;
    for (ContainerPointer part = bitmap.getContainerPointer();
        part.getContainer() != null;
        part.advance()) {
      if (part.key() <= lastKey || !isSound(part.getContainer())) {
        throw new IOException("a bitmap is out of order, or miscounted");
      }
      lastKey = part.key();
    }
    return bitmap;
  }

  private static boolean isSound(Container container) {
    if (container instanceof RunContainer runs) {
      return ascend(runs);
    } else if (container instanceof BitmapContainer bits) {
      return bits.rank(Character.MAX_VALUE) == bits.getCardinality();
    }
    return ascend(container.getCharIterator());
  }

  private static boolean ascend(RunContainer runs) {
    int last = -1;
    for (int run = 0; run < runs.numberOfRuns(); run++) {
      if (runs.getValue(run) <= last) {
        return false;
      }
      last = runs.getValue(run) + runs.getLength(run);
    }
    return last >= 0 && last <= Character.MAX_VALUE;
  }

  private static boolean ascend(CharIterator values) {
    for (int last = -1; values.hasNext(); ) {
      int value = values.next();
      if (value <= last) {
        return false;
      }
      last = value;
    }
    return true;
  }
}
