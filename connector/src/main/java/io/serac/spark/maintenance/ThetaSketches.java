package io.serac.spark.maintenance;

import com.google.common.collect.Streams;
import io.serac.core.codec.Puffin;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.compat.Jobs;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.vector.BatchReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Estimates how many distinct values columns have, in one pass over a snapshot's live rows. */
public final class ThetaSketches {
  private static final Logger LOG = LoggerFactory.getLogger(ThetaSketches.class);

  private ThetaSketches() {}

  /**
   * Writes a statistics file with a sketch for each column.
   *
   * @param names as of the snapshot; by default all top-level columns that can have a sketch
   */
  public static StatisticsFile write(
      LoadedTable table, Snapshot snapshot, Optional<List<String>> names) {
    LoadedTable pinned = table.pinnedAt(Pin.ofSnapshot(table.metadata(), snapshot));
    List<Integer> fieldIds = fieldsOf(pinned.schema(), names);
    List<Bytes> sketches = compute(pinned, fieldIds);
    List<Puffin.Blob> blobs = new ArrayList<>();
    for (int i = 0; i < fieldIds.size(); i++) {
      long distinct = (long) open(sketches.get(i)).getEstimate();
      blobs.add(
          new Puffin.Blob(
              StatisticsFile.Blob.ofSketch(snapshot, fieldIds.get(i), distinct), sketches.get(i)));
    }
    String path =
        Locations.metadataFolder(table.metadata())
            + "/"
            + snapshot.id()
            + "-"
            + UUID.randomUUID()
            + ".stats";
    return Puffin.writeStatistics(table.storage(), path, snapshot.id(), blobs);
  }

  private static List<Integer> fieldsOf(Schema schema, Optional<List<String>> names) {
    List<Field> fields =
        names
            .map(given -> given.stream().map(name -> find(schema, name)).distinct().toList())
            .orElseGet(() -> schema.columns().stream().filter(ThetaSketches::isCountable).toList());
    if (fields.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "There is no column to compute statistics for. Name some primitive columns.");
    }
    return fields.stream().map(Field::id).toList();
  }

  private static Field find(Schema schema, String name) {
    Field field =
        schema
            .find(List.of(name), true)
            .orElseGet(
                () ->
                    schema.field(
                        List.of(Expressions.column(name).fieldNames()),
                        SQLConf.get().caseSensitiveAnalysis()));
    if (!isCountable(field) || schema.isRepeated(field.id())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot count the distinct values of %s, of type %s. Name primitive columns outside arrays and maps.",
          name, field.type());
    }
    return field;
  }

  private static boolean isCountable(Field field) {
    return field.type().isOrdered() && SparkTypes.isMapped(field.type());
  }

  private static List<Bytes> compute(LoadedTable table, List<Integer> fieldIds) {
    CaseInsensitiveStringMap options = CaseInsensitiveStringMap.empty();
    List<PlannedFile> files = table.files(Filter.allRows());
    List<List<Split>> tasks = ReadOptions.splitPlanner(table, options, files).plan(files);
    LOG.info(
        "Sketching {} columns of {} from {} files, in {} tasks",
        fieldIds.size(),
        table.name(),
        files.size(),
        tasks.size());
    FileSource source = FileSource.of(table, options);
    Type.Struct projection = table.schema().select(Set.copyOf(fieldIds));
    return tasks.isEmpty()
        ? sketch(source, List.of(), projection, fieldIds)
        : Jobs.<List<Split>, List<Bytes>>reduce(
            tasks, splits -> sketch(source, splits, projection, fieldIds), ThetaSketches::unite);
  }

  /** The spec fixes the family, the seed and the values' bytes, so any engine can merge these. */
  private static List<Bytes> sketch(
      FileSource source, List<Split> splits, Type.Struct projection, List<Integer> fieldIds) {
    Map<FieldReader, UpdateSketch> sketches = new LinkedHashMap<>();
    fieldIds.forEach(
        id ->
            sketches.put(
                new FieldReader(projection, id),
                UpdateSketch.builder().setFamily(Family.ALPHA).build()));
    for (Split split : splits) {
      try (BatchReader reader =
          new SplitReader(source, split, projection, RowFilter.NONE, new Positions())) {
        while (reader.next()) {
          ColumnarBatch batch = reader.batch();
          sketches.forEach((column, sketch) -> feed(batch, column, sketch));
        }
      }
    }
    return sketches.values().stream()
        .map(sketch -> Bytes.wrap(sketch.compact().toByteArray()))
        .toList();
  }

  private static void feed(ColumnarBatch batch, FieldReader column, UpdateSketch sketch) {
    for (int row = 0; row < batch.numRows(); row++) {
      Object value = column.read(batch.getRow(row));
      if (value != null) {
        sketch.update(Values.encode(value).array());
      }
    }
  }

  private static List<Bytes> unite(List<Bytes> left, List<Bytes> right) {
    return Streams.zip(
            left.stream(),
            right.stream(),
            (first, second) -> SetOperation.builder().buildUnion().union(open(first), open(second)))
        .map(united -> Bytes.wrap(united.toByteArray()))
        .toList();
  }

  private static CompactSketch open(Bytes sketch) {
    return CompactSketch.heapify(Memory.wrap(sketch.array()));
  }
}
