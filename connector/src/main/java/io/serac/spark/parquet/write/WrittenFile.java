package io.serac.spark.parquet.write;

import io.serac.core.metadata.ColumnStats;
import java.util.List;
import java.util.Map;

/**
 * A finished Parquet file.
 *
 * @param splitOffsets where each row group starts
 * @param stats by field id, with whole bounds; a field in a list or map has only its size
 */
public record WrittenFile(
    long rowCount, long length, List<Long> splitOffsets, Map<Integer, ColumnStats> stats) {}
