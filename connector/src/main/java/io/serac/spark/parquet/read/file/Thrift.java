package io.serac.spark.parquet.read.file;

import com.google.common.base.VerifyException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parses Parquet's metadata. Parquet's own helper would allocate whatever a damaged count says. */
final class Thrift {
  private Thrift() {}

  static <T extends TBase<?, ?>> T parse(T into, byte[] bytes) {
    return parse(into, new ByteArrayInputStream(bytes), bytes.length);
  }

  /** No string or list may be longer than {@code limit}. */
  static <T extends TBase<?, ?>> T parse(T into, InputStream in, long limit) {
    try {
      into.read(new TCompactProtocol(new TIOStreamTransport(in), limit, limit));
      return into;
    } catch (TException | StackOverflowError e) {
      throw new VerifyException("a " + into.getClass().getSimpleName() + " cannot be parsed", e);
    }
  }
}
