package io.serac.benchmarks;

import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.format.FileFormats;
import io.serac.spark.parquet.write.ParquetProperties;
import io.serac.spark.parquet.write.ParquetSettings;
import io.serac.spark.parquet.write.ParquetWriter;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.unsafe.types.UTF8String;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time to encode or decode one value, through an uncompressed file of one column. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ParquetBenchmark.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class ParquetBenchmark {
  static final int ROWS = 1_000_000;

  /** Few distinct values get a dictionary; many are stored plain. */
  @Param({"50", "1000000000"})
  public int distinct;

  @Param({"LONG", "STRING"})
  public Type.Simple type;

  private final Storage storage = new LocalStorage();
  private final List<InternalRow> rows = new ArrayList<>();
  private Schema schema;
  private Path folder;

  @Setup
  public void writeFile() throws IOException {
    schema = Schema.of(Field.optional(1, "value", type));
    folder = Files.createTempDirectory("serac-jmh");
    UnsafeProjection unsafe = UnsafeProjection.create(SparkTypes.toSpark(schema.struct()));
    for (long number : new SplittableRandom(1).longs(ROWS, 0, distinct).toArray()) {
      Object value = type == Type.Simple.LONG ? number : UTF8String.fromString("value " + number);
      rows.add(unsafe.apply(new GenericInternalRow(new Object[] {value})).copy());
    }
    write("read.parquet");
  }

  @Benchmark
  public long encode() {
    storage.delete(folder + "/written.parquet");
    return write("written.parquet");
  }

  @Benchmark
  public long decode() {
    InputFile file = storage.open(folder + "/read.parquet", Storage.UNKNOWN_LENGTH);
    ReadRequest everything = ReadRequest.whole(schema.struct(), file.length(), 5000);
    long count = 0;
    try (BatchReader reader = FileFormats.open(Format.PARQUET, file, everything)) {
      while (reader.next()) {
        count += reader.batch().numRows();
      }
    }
    return count;
  }

  @TearDown
  public void deleteFiles() {
    storage.list(folder.toString()).forEach(file -> storage.delete(folder + "/" + file.name()));
    storage.deleteFolder(folder.toString());
  }

  private long write(String name) {
    ParquetSettings settings =
        ParquetSettings.of(schema, Map.of(ParquetProperties.CODEC.key(), "uncompressed"));
    try (ParquetWriter writer =
        new ParquetWriter(storage, folder + "/" + name, schema.struct(), settings)) {
      rows.forEach(writer::write);
      return writer.finish().length();
    }
  }
}
