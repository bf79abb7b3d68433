package io.serac.core.define;

import static io.serac.core.define.DefinedTable.assertRefused;
import static io.serac.core.define.DefinedTable.column;
import static io.serac.core.define.DefinedTable.create;
import static io.serac.core.define.DefinedTable.list;
import static io.serac.core.define.DefinedTable.map;
import static io.serac.core.define.DefinedTable.struct;
import static io.serac.core.define.DefinedTable.term;
import static io.serac.core.error.ErrorCode.COMMIT_CONFLICT;
import static io.serac.core.error.ErrorCode.INVALID_PARTITIONING;
import static io.serac.core.error.ErrorCode.INVALID_SCHEMA;
import static io.serac.core.error.ErrorCode.UNSUPPORTED_FEATURE;
import static io.serac.core.error.ErrorCode.UNSUPPORTED_FORMAT_VERSION;
import static io.serac.core.error.ErrorCode.UNSUPPORTED_TYPE;
import static io.serac.core.type.Type.Simple.DATE;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static io.serac.core.type.Type.Simple.TIMESTAMP;
import static io.serac.core.type.Type.Simple.TIMESTAMPTZ;
import static io.serac.core.type.Type.Simple.VARIANT;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.transform.Bucket;
import io.serac.core.transform.Temporal;
import io.serac.core.transform.Transform;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.SchemaParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefineTableTest {
  private static final Field ID = column("id", INT);
  private static final Field TIME = column("ts", TIMESTAMPTZ);

  @Test
  void numbersFieldsAsIcebergDoes() {
    DefinedTable table =
        create(
            2,
            struct("s", list("xs", Type.Struct.of(ID, TIME)), ID),
            map("m", Type.Struct.of(ID), Type.Struct.of(list("ys", INT), ID)),
            ID);

    org.apache.iceberg.Schema ours = table.inIceberg().schema();
    org.apache.iceberg.Schema renumbered =
        org.apache.iceberg.types.TypeUtil.assignIncreasingFreshIds(ours);
    assertThat(SchemaParser.toJson(ours)).isEqualTo(SchemaParser.toJson(renumbered));
    assertThat(table.id("id")).isEqualTo(3);
  }

  @Test
  void storesTheCodecButNoDerivedProperty() {
    DefinedTable table = new DefinedTable();
    table.define(Map.of("current-snapshot-id", "none", "a", "b"), List.of(), ID);

    assertThat(table.metadata().formatVersion()).isEqualTo(2);
    assertThat(table.metadata().properties())
        .isEqualTo(Map.of("a", "b", "write.parquet.compression-codec", "zstd"));
    assertThat(create(1, ID).metadata().properties()).doesNotContainKey("format-version");
    assertRefused(UNSUPPORTED_FORMAT_VERSION, "version 4", () -> create(4, ID));
  }

  @Test
  void refusesWhatTheFormatVersionLacks() {
    Field variants = list("v", VARIANT);
    Field defaulted = ID.withDefaults(null, 5);

    assertRefused(UNSUPPORTED_TYPE, "'format-version' = '3'", () -> create(2, variants));
    assertRefused(UNSUPPORTED_FEATURE, "'format-version' = '3'", () -> create(2, defaulted));
    assertThat(create(3, variants, defaulted).field("id")).isEqualTo(defaulted.withId(2));
  }

  @Test
  void refusesNamesThatCannotBeToldApart() {
    assertRefused(INVALID_SCHEMA, "Two columns", () -> create(2, ID, column("ID", INT)));
    assertRefused(
        INVALID_SCHEMA, "named s.id", () -> create(2, struct("s", ID), column("s.id", INT)));
    assertRefused(INVALID_SCHEMA, "metadata column", () -> create(2, column("_POS", INT)));
    assertRefused(INVALID_SCHEMA, "empty", () -> create(2, column("", INT)));
    assertThat(create(2, struct("s", column("_pos", INT))).id("s._pos")).isEqualTo(2);
  }

  @Test
  void namesAndNumbersPartitionFields() {
    DefinedTable table =
        create(2, List.of(term("day", "TS"), term("bucket[4]", "s.id")), TIME, struct("s", ID));

    assertThat(table.metadata().spec().fields())
        .containsExactly(
            new PartitionField(1000, "ts_day", 1, Temporal.DAY),
            new PartitionField(1001, "s.id_bucket", 3, new Bucket(4)));
  }

  @ParameterizedTest
  @CsvSource({
    "hour id, does not apply",
    "identity s, does not apply",
    "identity xs.element, inside a list",
    "bucket[2] id;bucket[3] id, Two partition fields",
    "day ts;hour ts, redundant",
    "year ts, another column"
  })
  void refusesPartitioning(String terms, String reason) {
    List<Term> partitioning =
        Stream.of(terms.split(";"))
            .map(each -> term(each.split(" ")[0], each.split(" ")[1]))
            .toList();
    Field[] columns = {ID, TIME, struct("s", ID), list("xs", INT), column("ts_year", INT)};

    assertRefused(INVALID_PARTITIONING, reason, () -> create(2, partitioning, columns));
  }

  @Test
  void replacingKeepsHistoryRefsAndProperties() {
    DefinedTable table = create(3, ID);
    table.alter(
        TableChanges.setProperty("kept", "1"),
        TableChanges.setProperty("write.metadata.metrics.column.id", "none"),
        TableChanges.addConstraint(new CheckConstraint("c", "id > 0"), table.metadata()),
        TableChanges.sortBy(List.of(List.of("id"))));
    table.append("main");
    table.append("audit");

    table.define(Map.of("added", "2"), List.of(), TIME);

    TableMetadata replaced = table.metadata();
    assertThat(replaced.formatVersion()).isEqualTo(3);
    assertThat(replaced.snapshots()).hasSize(2);
    assertThat(replaced.refs()).containsOnlyKeys("audit");
    assertThat(replaced.sortOrder()).isEqualTo(SortOrder.UNSORTED);
    assertThat(replaced.properties())
        .containsOnlyKeys("kept", "added", "write.parquet.compression-codec");
  }

  @Test
  void replacingReusesAnIdOnlyIfOldFilesStillRead() {
    DefinedTable table = create(2, ID, column("text", STRING), struct("s", ID, TIME));

    table.define(
        Map.of(),
        List.of(),
        struct("s", column("ts", DATE), ID),
        column("text", INT),
        column("id", LONG));

    assertThat(Stream.of("id", "s", "s.id", "text", "s.ts").map(table::id))
        .containsExactly(1, 3, 4, 6, 7);
  }

  @Test
  void replacingReusesSpecsAndPartitionFieldIds() {
    List<Term> daily = List.of(term("day", "ts"));
    DefinedTable table = create(2, daily, ID, TIME);

    table.define(Map.of(), List.of(term("identity", "id"), term("day", "ts")), ID, TIME);
    assertThat(table.metadata().spec().fields())
        .extracting(PartitionField::id)
        .containsExactly(1001, 1000);

    table.define(Map.of(), daily, ID, TIME);
    assertThat(table.metadata().defaultSpecId()).isZero();
    assertThat(table.metadata().schemas()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void replacingMayRetypeOrLoseAPartitionColumn(int formatVersion) {
    List<Term> byDay = List.of(term("identity", "day"));
    DefinedTable table = create(formatVersion, byDay, ID, column("day", DATE));

    table.define(Map.of(), byDay, ID, column("day", TIMESTAMP));
    assertThat(table.id("day")).isEqualTo(3);
    assertThat(table.metadata().spec().fields())
        .endsWith(new PartitionField(1001, "day", 3, new Transform.Identity()));

    table.define(Map.of(), List.of(), ID);
    assertThat(table.inIceberg().spec().isUnpartitioned()).isTrue();
  }

  @Test
  void format1KeepsPartitionFieldsInPlace() {
    DefinedTable table = create(1, List.of(term("identity", "id"), term("day", "ts")), ID, TIME);

    table.define(Map.of(), List.of(term("bucket[2]", "id"), term("day", "ts")), ID, TIME);

    assertThat(table.metadata().spec().fields())
        .extracting(field -> field.id() + " " + field.transform())
        .containsExactly("1000 void", "1001 day", "1002 bucket[2]");
  }

  @Test
  void aStagedReplacementOutlivesAppendsAndPropertyChanges() {
    DefinedTable table = create(2, ID);
    DefineTable staged = table.stage(Map.of(), List.of(term("day", "ts")), TIME);
    table.append("main");
    table.alter(TableChanges.setProperty("a", "b"));

    table.commit(staged);

    assertThat(table.metadata().schema()).isEqualTo(staged.preview().schema());
    assertThat(table.metadata().spec()).isEqualTo(staged.preview().spec());
    assertThat(table.metadata().currentSnapshot()).isEmpty();
    assertThat(table.metadata().properties()).containsKey("a");
  }

  @Test
  void aStagedReplacementConflictsWithAChangeOfLayoutEvenIfUndone() {
    DefinedTable table = create(2, ID);
    DefineTable staged = table.stage(Map.of(), List.of(), TIME);

    table.alter(SchemaChanges.rename(1, "key"));
    assertRefused(COMMIT_CONFLICT, "schema", () -> table.commit(staged));
    table.alter(SchemaChanges.rename(1, "id"));
    assertRefused(COMMIT_CONFLICT, "schema", () -> table.commit(staged));
  }
}
