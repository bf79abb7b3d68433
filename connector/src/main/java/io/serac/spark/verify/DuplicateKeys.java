package io.serac.spark.verify;

import io.serac.core.filter.Filter;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Snapshot;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.core.verify.Fault;
import io.serac.spark.compat.Jobs;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.SplitRows;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Finds the keys that several live rows of a keyed table have. */
final class DuplicateKeys {
  private static final int MAX_KEYS = 10_000;

  private DuplicateKeys() {}

  static List<Fault> in(LoadedTable table, Snapshot snapshot) {
    CaseInsensitiveStringMap options = CaseInsensitiveStringMap.empty();
    List<PlannedFile> files =
        table.pinnedAt(new Pin(table.schema(), snapshot, null)).files(Filter.allRows());
    FileSource source = FileSource.of(table, options);
    Type.Struct projection =
        table.schema().select(table.schema().identifierIds()).plus(ReservedFields.FILE);
    Dataset<Row> rows =
        Jobs.rows(
            ReadOptions.splitPlanner(table, options, files).plan(files),
            SparkTypes.toSpark(projection),
            splits -> new SplitRows(source, splits, projection));
    // Columns go by place, since their names may hold any character.
    String[] names =
        IntStream.range(0, projection.fields().size())
            .mapToObj(i -> "c" + i)
            .toArray(String[]::new);
    Column[] key =
        Stream.of(names).limit(names.length - 1L).map(functions::col).toArray(Column[]::new);
    Dataset<Row> repeated =
        rows.toDF(names)
            .groupBy(functions.struct(key).as("key"))
            .agg(functions.count("*").as("n"), functions.max(names[names.length - 1]).as("file"))
            .where("n > 1")
            .selectExpr("file", "n", "string(key)")
            .limit(MAX_KEYS);
    return Jobs.run(repeated::collectAsList).stream()
        .map(
            row ->
                new Fault(
                    Fault.Kind.DUPLICATE_KEY,
                    row.getString(0),
                    snapshot.id(),
                    row.getLong(1) + " rows have the key " + row.getString(2) + "."))
        .toList();
  }
}
