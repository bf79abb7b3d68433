package io.serac.spark.verify;

import io.serac.core.metadata.ContentFile;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Type;
import io.serac.core.verify.RowSource;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads a table's files with the readers that queries use, which test every checksum. */
record DecodedRows(FileSource source) implements RowSource {
  @Override
  public boolean canRead(Type type) {
    return SparkTypes.isMapped(type);
  }

  @Override
  public void read(
      ContentFile file,
      Type.Struct columns,
      List<Integer> fieldIds,
      Consumer<List<@Nullable Object>> sink) {
    Function<InternalRow, List<@Nullable Object>> valuesOf = FieldReader.tuple(columns, fieldIds);
    source.visit(
        Split.whole(PlannedFile.of(file)),
        columns,
        RowFilter.NONE,
        row -> {
          sink.accept(valuesOf.apply(row));
          return true;
        });
  }
}
