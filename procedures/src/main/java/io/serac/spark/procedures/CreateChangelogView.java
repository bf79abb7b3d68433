package io.serac.spark.procedures;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.when;

import com.google.auto.service.AutoService;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.convert.SparkTransforms;
import io.serac.spark.feed.ChangeRanges;
import io.serac.spark.feed.ChangesTable;
import io.serac.spark.read.FeedOptions;
import io.serac.spark.source.LoadedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code create_changelog_view}. */
@AutoService(Routine.class)
public final class CreateChangelogView implements Routine {
  private static final Argument<String> VIEW =
      Argument.text(
          "changelog_view", "The view's name; by default the table's, followed by `_changes`.");
  private static final Argument<Map<String, String>> OPTIONS =
      Argument.textMap(
          "options",
          "Read options: `start-snapshot-id`, `end-snapshot-id`, `start-timestamp`, `end-timestamp`, `branch`.");
  private static final Argument<Boolean> UPDATES =
      Argument.flag(
          "compute_updates",
          "Shows a commit's delete and insert of one key as `UPDATE_BEFORE` and `UPDATE_AFTER`. The default is true if `identifier_columns` is given.");
  private static final Argument<List<String>> IDENTIFIERS =
      Argument.text(
              "identifier_columns", "The key's columns; by default the table's identifier fields.")
          .array();
  private static final Argument<Boolean> NET =
      Argument.flag(
          "net_changes",
          "Leaves out the changes that others in the range undo. It excludes `compute_updates`.");

  @Override
  public String name() {
    return "create_changelog_view";
  }

  @Override
  public String description() {
    return "Creates a temporary view of the rows that a range of commits inserted, deleted and updated.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, VIEW, OPTIONS, UPDATES, IDENTIFIERS, NET);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("changelog_view STRING");
  }

  @Override
  public List<Row> run(Call call) {
    Identifier id = call.identifier(call.get(Argument.TABLE));
    LoadedTable table = call.table(id);
    Map<String, String> options = new HashMap<>(call.find(OPTIONS).orElse(Map.of()));
    call.find(NET).ifPresent(net -> options.put(FeedOptions.NET_CHANGES.key(), net.toString()));
    boolean updates = call.find(UPDATES).orElse(call.find(IDENTIFIERS).isPresent());
    if (updates && FeedOptions.NET_CHANGES.from(options)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Updates cannot be computed from net changes. Set net_changes or compute_updates to false.");
    }
    ChangeRanges.steps(table, new CaseInsensitiveStringMap(options)); // a bad range fails the call
    Dataset<Row> changes =
        call.spark().read().options(options).table(call.sqlName(id) + "." + ChangesTable.SUFFIX);
    String view =
        call.find(VIEW).orElseGet(() -> QuotingUtils.quoteIdentifier(id.name() + "_changes"));
    (updates ? withUpdates(changes, key(call, table.schema())) : changes)
        .createOrReplaceTempView(view);
    return List.of(RowFactory.create(view));
  }

  private static List<Column> key(Call call, Schema schema) {
    List<Integer> ids =
        call.find(IDENTIFIERS)
            .map(names -> names.stream().map(name -> field(schema, name).id()).toList())
            .orElseGet(() -> List.copyOf(schema.identifierIds()));
    if (ids.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Updates need a key. Give identifier_columns, or set the table's identifier fields.");
    }
    return ids.stream().map(field -> col(SparkTransforms.quotedName(schema, field))).toList();
  }

  private static Field field(Schema schema, String name) {
    return schema
        .find(List.of(name), false)
        .orElseGet(() -> schema.field(List.of(Expressions.column(name).fieldNames()), false));
  }

  private static Dataset<Row> withUpdates(Dataset<Row> changes, List<Column> key) {
    WindowSpec sameKey =
        Window.partitionBy(
            Stream.concat(Stream.of(col(ChangesTable.ORDINAL.name())), key.stream())
                .toArray(Column[]::new));
    Column type = col(ChangesTable.TYPE.name());
    Column isInsert = type.equalTo(ChangesTable.INSERT);
    Column inserts = count(when(isInsert, 1)).over(sameKey);
    Column all = count(type).over(sameKey);
    String ambiguous =
        ErrorCode.INVALID_ARGUMENT
            .error(
                "One commit updated several rows with the same key, so they cannot be paired. Give identifier_columns that are unique.")
            .getMessage();
    return changes.withColumn(
        ChangesTable.TYPE.name(),
        when(inserts.equalTo(0).or(inserts.equalTo(all)), type)
            .when(all.gt(2), raise_error(lit(ambiguous)))
            .when(isInsert, "UPDATE_AFTER")
            .otherwise("UPDATE_BEFORE"));
  }
}
