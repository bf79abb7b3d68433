package io.serac.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import io.serac.core.scan.Split;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.testing.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletedRowsTest {
  @Test
  void appliesMoreEqualityDeletesThanFitInMemory(@TempDir Path warehouse) throws Exception {
    Lake lake = Lake.in(warehouse);
    lake.run(
        "CREATE TABLE data AS SELECT IF(id = 500, NULL, id) k FROM range(1000)",
        "CREATE TABLE keys AS SELECT IF(id = 0, NULL, id * 3) k FROM range(2000)");
    LoadedTable table = lake.table("data");
    ContentFile keys = onlyFile(lake.table("keys")).file();
    ContentFile deletes =
        ContentFile.written(
            ContentFile.Content.EQUALITY_DELETES,
            keys.path(),
            keys.format(),
            keys.partition(),
            keys.recordCount(),
            keys.sizeInBytes(),
            Map.of(),
            List.of(),
            null,
            new ContentFile.Deletes(List.of(1), null, null, null));
    Split split =
        Split.whole(
            onlyFile(table)
                .withDeletes(
                    List.of(new PlannedDelete(deletes, 1, "", false, table.schema().struct()))));

    Positions deleted =
        DeletedRows.of(FileSource.of(table, CaseInsensitiveStringMap.empty()), split, 10_000);

    assertThat(deleted)
        .isEqualTo(
            Positions.of(
                LongStream.range(1, 1000).filter(row -> row % 3 == 0 || row == 500).toArray()));
  }

  private static PlannedFile onlyFile(LoadedTable table) {
    return Iterables.getOnlyElement(table.files(Filter.allRows()));
  }
}
