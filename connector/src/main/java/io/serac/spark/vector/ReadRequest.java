package io.serac.spark.vector;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Positions;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Type;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to read from one file.
 *
 * @param projection the batch's columns, pruned at any depth
 * @param filter no row that passes it is dropped; most others are
 * @param filterColumns the fields that the filter names, inside their structs
 * @param partitionValues identity partition values by source field id, for fields the file lacks
 * @param nameMapping gives ids to the file's columns that have none
 * @param start with {@code length}, the bytes in which the row groups to be read begin
 * @param deleted the positions of rows to leave out
 * @param batchSize the most rows in a batch
 */
public record ReadRequest(
    Type.Struct projection,
    Filter filter,
    Type.Struct filterColumns,
    Map<Integer, @Nullable Object> partitionValues,
    NameMapping nameMapping,
    long start,
    long length,
    Positions deleted,
    int batchSize) {

  public ReadRequest {
    if (batchSize < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error("A batch holds at least 1 row, not %d.", batchSize);
    }
  }

  /** Every row of a file that has field ids. */
  public static ReadRequest whole(Type.Struct projection, long length, int batchSize) {
    return new ReadRequest(
        projection,
        Filter.allRows(),
        Type.Struct.of(),
        Map.of(),
        NameMapping.EMPTY,
        0,
        length,
        new Positions(),
        batchSize);
  }
}
