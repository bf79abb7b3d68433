package io.serac.spark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.metadata.Positions;
import io.serac.core.type.Field;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.format.FileFormats;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadCounts;
import io.serac.spark.vector.ReadRequest;
import io.serac.spark.vector.SparkRows;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds a request that by default reads all of a table's columns and all of a file. */
final class Query {
  private final Schema table;
  private Type.Struct projection;
  private Filter filter = Filter.allRows();
  private Map<Integer, Object> partitionValues = Map.of();
  private NameMapping mapping = NameMapping.EMPTY;
  private long start;
  private long length = Long.MAX_VALUE;
  private Positions deleted = new Positions();
  private int batchSize = 4096;

  record Result(List<Map<Integer, Object>> rows, ReadCounts counts, MemoryFile file) {
    List<Object> column(int fieldId) {
      return rows.stream().map(row -> row.get(fieldId)).toList();
    }
  }

  Query(Type.Struct columns) {
    table = new Schema(0, columns, Set.of());
    projection = columns;
  }

  static Query of(Field... columns) {
    return new Query(Type.Struct.of(columns));
  }

  Query select(Type.Struct columns) {
    projection = columns;
    return this;
  }

  Query where(Filter other) {
    filter = other;
    return this;
  }

  Query where(int fieldId, Condition condition) {
    return where(new Predicate(table.field(fieldId), condition));
  }

  Query inPartition(Map<Integer, Object> values) {
    partitionValues = values;
    return this;
  }

  Query byName() {
    mapping = NameMapping.of(table.struct());
    return this;
  }

  Query split(long from, long count) {
    start = from;
    length = count;
    return this;
  }

  Query without(Positions positions) {
    deleted = positions;
    return this;
  }

  Query inBatchesOf(int rows) {
    batchSize = rows;
    return this;
  }

  ReadRequest request() {
    Type.Struct filterColumns = table.select(filter.fieldIds());
    return new ReadRequest(
        projection,
        filter,
        filterColumns,
        partitionValues,
        mapping,
        start,
        length,
        deleted,
        batchSize);
  }

  Result read(byte[] bytes) {
    MemoryFile file = new MemoryFile(bytes);
    try (BatchReader reader = FileFormats.open(Format.PARQUET, file, request())) {
      return new Result(SparkRows.readAll(reader, projection), reader.counts(), file);
    } finally {
      assertThat(file.closed).isTrue();
    }
  }
}
