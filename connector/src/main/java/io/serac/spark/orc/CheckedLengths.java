package io.serac.spark.orc;

import static com.google.common.base.Verify.verify;

import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.PositionProvider;

/** The lengths of strings or lists. It has the sum of a batch checked before ORC sees them. */
record CheckedLengths(IntegerReader lengths, Check check) implements IntegerReader {
  interface Check {
    void confirm(long total) throws IOException;
  }

  @Override
  public void nextVector(ColumnVector column, long[] into, int count) throws IOException {
    lengths.nextVector(column, into, count);
    long total = 0;
    long bits = 0;
    for (int i = 0; i < count; i++) {
      long length = column.noNulls || !column.isNull[i] ? into[i] : 0;
      total += length;
      bits |= length;
    }
    verify(bits >= 0 && bits <= Integer.MAX_VALUE, "a value has no valid length");
    check.confirm(total);
  }

  @Override
  public void nextVector(ColumnVector column, int[] into, int count) {
    throw new UnsupportedOperationException("ORC reads lengths as longs");
  }

  @Override
  public void seek(PositionProvider place) throws IOException {
    lengths.seek(place);
  }

  @Override
  public void skip(long count) throws IOException {
    lengths.skip(count);
  }

  @Override
  public boolean hasNext() throws IOException {
    return lengths.hasNext();
  }

  @Override
  public long next() throws IOException {
    return lengths.next();
  }
}
