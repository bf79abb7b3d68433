package io.serac.spark.maintenance;

import static io.serac.spark.stored.PositionDeleteRows.COLUMNS;

import io.serac.core.codec.RelocatedAvro.DeleteFile;
import io.serac.core.codec.RelocatedAvro.Rows;
import io.serac.core.maintenance.Relocation;
import io.serac.core.maintenance.TableCopy;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Schema;
import io.serac.spark.parquet.write.ParquetSettings;
import io.serac.spark.parquet.write.ParquetWriter;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.stored.PositionDeleteRows;
import io.serac.spark.stored.WrittenFile;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Rewrites position delete files with the new paths of their data files. */
public record RelocatedPositions(FileSource source) implements TableCopy.PositionRewriter {
  @Override
  public DeleteFile rewrite(ContentFile file, String stagedPath, Relocation relocation) {
    NavigableMap<UTF8String, Positions> byPath = read(file, relocation);
    // Not the table's settings, which may change: a later copy must arrive at the same length.
    ParquetSettings settings = ParquetSettings.of(new Schema(0, COLUMNS, Set.of()), Map.of());
    try (ParquetWriter writer =
        new ParquetWriter(source.storage(), stagedPath, COLUMNS, settings)) {
      byPath.forEach((path, positions) -> PositionDeleteRows.write(writer, path, positions));
      WrittenFile written = writer.finish();
      return new DeleteFile(
          written.length(),
          byPath.isEmpty()
              ? new Rows(0, "", "")
              : new Rows(
                  written.rowCount(), byPath.firstKey().toString(), byPath.lastKey().toString()));
    }
  }

  private NavigableMap<UTF8String, Positions> read(ContentFile file, Relocation relocation) {
    NavigableMap<UTF8String, Positions> byNewPath = new TreeMap<>(UTF8String::binaryCompare);
    Map<String, Positions> byOldPath = new HashMap<>();
    source.visit(
        Split.whole(PlannedFile.of(file)),
        COLUMNS,
        RowFilter.NONE,
        row -> {
          byOldPath
              .computeIfAbsent(row.getString(0), absent -> new Positions())
              .add(row.getLong(1));
          return true;
        });
    byOldPath.forEach(
        (path, positions) ->
            byNewPath
                .computeIfAbsent(
                    UTF8String.fromString(relocation.moved(path)), absent -> new Positions())
                .addAll(positions));
    return byNewPath;
  }
}
