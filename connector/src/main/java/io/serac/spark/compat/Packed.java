package io.serac.spark.compat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/**
 * A value in Java's serialized form. Spark sends task inputs and results through the user's
 * serializer, and Kryo cannot rebuild records or immutable collections.
 */
public final class Packed<T> implements Serializable, WriterCommitMessage {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  public Packed(T value) {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(buffer)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bytes = buffer.toByteArray();
  }

  @SuppressWarnings("unchecked")
  public T open() {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Driver and executors must run the same Serac jar", e);
    }
  }
}
