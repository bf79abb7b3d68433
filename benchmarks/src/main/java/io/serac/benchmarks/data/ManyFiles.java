package io.serac.benchmarks.data;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.benchmarks.run.Engine;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.run.Settings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * An Iceberg table of 20 columns, {@code c0} to {@code c19}, that lists a million files. Only the
 * file with the values 0 to 999 exists; the others are copies of its entry, with higher bounds.
 */
public final class ManyFiles {
  public static final String TABLE = "many_files";
  public static final int ROWS_PER_FILE = 1000;
  private static final int FILES_PER_MANIFEST = 10_000;

  private ManyFiles() {}

  public static int count(Settings settings) {
    return settings.scaled(100) * FILES_PER_MANIFEST;
  }

  public static Lake use(Run run) {
    return use(run.spark(), run.engine(), run.settings());
  }

  private static Lake use(SparkSession spark, Engine engine, Settings settings) {
    return Lake.use(spark, engine, "listed", Input.MANY_FILES.folder(settings).toString());
  }

  static void generate(SparkSession spark, Settings settings) throws IOException {
    Lake lake = use(spark, Engine.SERAC, settings);
    String columns = IntStream.range(0, 20).mapToObj(i -> "id c" + i).collect(joining(", "));
    lake.create(
        TABLE,
        "TBLPROPERTIES ('format-version' = '2') AS SELECT %s FROM range(0, %s, 1, 1)"
            .formatted(columns, ROWS_PER_FILE));
    File metadataFile = local(only(lake, "file", "metadata_log_entries"));
    File manifest = local(only(lake, "path", "manifests"));
    List<File> manifests =
        IntStream.range(0, count(settings) / FILES_PER_MANIFEST)
            .parallel()
            .mapToObj(number -> multiply(manifest, number))
            .toList();

    ObjectMapper json = new ObjectMapper();
    JsonNode metadata = json.readTree(metadataFile);
    ObjectNode snapshot = (ObjectNode) metadata.at("/snapshots/0");
    File list = new File(manifest.getParent(), "all-manifests.avro");
    copy(
        local(snapshot.get("manifest-list").asText()),
        list,
        manifests.size(),
        (entry, i) -> {
          entry.put("manifest_path", manifests.get(i).getPath());
          entry.put("manifest_length", manifests.get(i).length());
          entry.put("added_files_count", FILES_PER_MANIFEST);
          entry.put("added_rows_count", (long) FILES_PER_MANIFEST * ROWS_PER_FILE);
        });
    snapshot
        .put("manifest-list", list.getPath())
        .putObject("summary")
        .put("operation", "append")
        .put("total-data-files", Integer.toString(count(settings)))
        .put("total-records", Long.toString((long) count(settings) * ROWS_PER_FILE));
    json.writeValue(metadataFile, metadata);
  }

  private static String only(Lake lake, String column, String metadataTable) {
    return lake.spark()
        .table(lake.name() + ".db." + TABLE + "." + metadataTable)
        .select(column)
        .first()
        .getString(0);
  }

  private static File local(String location) {
    return new File(new Path(location).toUri().getPath());
  }

  private static File multiply(File manifest, int number) {
    File copies = new File(manifest.getParent(), "copies-" + number + ".avro");
    String folder = manifest.getParentFile().getParent() + "/data/";
    SplittableRandom random = new SplittableRandom(number);
    copy(
        manifest,
        copies,
        FILES_PER_MANIFEST,
        (entry, i) -> {
          long lowest = ((long) number * FILES_PER_MANIFEST + i) * ROWS_PER_FILE;
          if (lowest > 0) {
            GenericRecord file = (GenericRecord) entry.get("data_file");
            file.put(
                "file_path", folder + new UUID(random.nextLong(), random.nextLong()) + ".parquet");
            file.put("file_size_in_bytes", 128L << 20);
            setBounds(file.get("lower_bounds"), lowest);
            setBounds(file.get("upper_bounds"), lowest + ROWS_PER_FILE - 1);
          }
        });
    return copies;
  }

  private static void setBounds(Object bounds, long value) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(0, value);
    ((List<?>) bounds).forEach(bound -> ((GenericRecord) bound).put("value", bytes));
  }

  /** Writes an Avro file's header, and then its one record many times, each after an edit. */
  private static void copy(File from, File to, int times, ObjIntConsumer<GenericRecord> edit) {
    try (DataFileReader<GenericRecord> in = new DataFileReader<>(from, new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.setCodec(CodecFactory.deflateCodec(1)).create(in.getSchema(), to);
      GenericRecord record = in.next();
      for (int i = 0; i < times; i++) {
        edit.accept(record, i);
        out.append(record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
