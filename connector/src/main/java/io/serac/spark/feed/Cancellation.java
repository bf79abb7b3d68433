package io.serac.spark.feed;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;

import com.google.common.collect.Iterators;
import io.serac.core.metadata.Positions;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.compat.Jobs;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitRows;
import io.serac.spark.vector.BatchReader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.StructType;

/**
 * Pairs each deleted row with an equal inserted one, and finds the rows that are left. Only a
 * digest and a position of each row are shuffled, so no task holds a commit's rows, and the driver
 * gets a bitmap for each file.
 *
 * @param row all the table's columns, whichever of them the query reads
 * @param net whether rows of different commits pair too
 */
record Cancellation(FileSource source, Type.Struct row, RowFilter filter, boolean net)
    implements Serializable {
  private static final StructType DIGESTS =
      StructType.fromDDL("scope INT, high BIGINT, low BIGINT, sign INT, part INT, position BIGINT");

  private static final long ROWS_PER_TASK = 1_000_000;
  private static final int MAX_TASKS = 10_000;

  /** The positions that are left, by part number. Among equal rows the latest are left. */
  Map<Integer, Positions> survivors(List<PartPlanner.Task> tasks, long rows) {
    FileSource.checkReadable(row);
    int partitions = (int) Math.min(MAX_TASKS, rows / ROWS_PER_TASK + 1);
    WindowSpec equal =
        Window.partitionBy("scope", "high", "low").orderBy(col("part").desc(), col("position"));
    WindowSpec all = equal.rowsBetween(Window.unboundedPreceding(), Window.unboundedFollowing());
    WindowSpec later = equal.rowsBetween(Window.unboundedPreceding(), Window.currentRow());
    // Equal rows have a surplus of one sign. A row is left if it is among the first so many of it.
    Column sign = col("sign");
    Column surplus = sum(sign).over(all).multiply(sign);
    Column rank = count(sign).over(later).plus(sum(sign).over(later).multiply(sign));
    Dataset<Row> left =
        Jobs.rows(tasks, DIGESTS, this::digests)
            .repartition(partitions, col("high"))
            .select(col("part"), col("position"), rank.leq(surplus.multiply(2)).as("left"))
            .where(col("left"));
    // Gathered by file, the positions take a bit each at most.
    Dataset<Row> gathered = partitions == 1 ? left : left.repartition(partitions, col("part"));
    Map<Integer, Positions> survivors = new HashMap<>();
    for (Map<Integer, Positions> some : Jobs.mapPartitions(gathered, Cancellation::positions)) {
      some.forEach(
          (part, positions) ->
              survivors.computeIfAbsent(part, absent -> new Positions()).addAll(positions));
    }
    return survivors;
  }

  private Iterator<InternalRow> digests(PartPlanner.Task task) {
    int position = row.fields().size();
    PartReaders readers = new PartReaders(source, row.plus(ReservedFields.POSITION), filter, false);
    // A part is opened only when the rows of the one before it have ended.
    AtomicReference<Part> opened = new AtomicReference<>();
    Iterator<Iterator<BatchReader>> parts =
        Iterators.transform(
            task.parts().iterator(),
            part -> {
              opened.set(part);
              return readers.open(part);
            });
    RowDigest digest = new RowDigest(row);
    InternalRow out = new SpecificInternalRow(DIGESTS);
    return Iterators.transform(
        new SplitRows(Iterators.concat(parts)),
        next -> {
          ByteBuffer bytes = ByteBuffer.wrap(digest.of(next));
          Part part = requireNonNull(opened.get());
          out.setInt(0, net ? 0 : part.ordinal());
          out.setLong(1, bytes.getLong());
          out.setLong(2, bytes.getLong());
          out.setInt(3, part.rows().isInsert() ? 1 : -1);
          out.setInt(4, part.number());
          out.setLong(5, next.getLong(position));
          return out;
        });
  }

  private static Map<Integer, Positions> positions(Iterator<InternalRow> rows) {
    Map<Integer, Positions> byPart = new HashMap<>();
    rows.forEachRemaining(
        each ->
            byPart.computeIfAbsent(each.getInt(0), absent -> new Positions()).add(each.getLong(1)));
    return byPart;
  }
}
