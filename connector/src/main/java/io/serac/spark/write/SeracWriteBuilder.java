package io.serac.spark.write;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.source.LoadedTable;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Builds an append or an overwrite. */
public final class SeracWriteBuilder implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private Effect effect;

  /** An append does {@code append} with its files. */
  public SeracWriteBuilder(LoadedTable table, CaseInsensitiveStringMap options, Effect append) {
    this.table = table;
    this.options = options;
    this.effect = append;
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    SparkFilters.Bound bound = SparkFilters.bind(table.schema(), predicates);
    if (!bound.exact()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Cannot overwrite the rows of %s where %s. Compare columns with constants, or use MERGE.",
          table.name(), Arrays.toString(predicates));
    }
    if (bound.filter().equals(Filter.allRows()) && WriteOptions.DYNAMIC_OVERWRITE.from(options)) {
      return overwriteDynamicPartitions();
    }
    effect = new Overwrite(table, options, Optional.of(bound.filter()));
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    effect = new Overwrite(table, options, Optional.empty());
    return this;
  }

  @Override
  public Write build() {
    Layout layout = Layout.of(table, options, WriteOptions.DISTRIBUTION.find(table, options));
    return new SeracWrite(
        table, new PendingCommit(table, options), FileSink.of(table, options), layout, effect);
  }
}
