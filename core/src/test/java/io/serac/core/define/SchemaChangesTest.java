package io.serac.core.define;

import static io.serac.core.define.DefinedTable.assertRefused;
import static io.serac.core.define.DefinedTable.column;
import static io.serac.core.define.DefinedTable.create;
import static io.serac.core.define.DefinedTable.list;
import static io.serac.core.define.DefinedTable.map;
import static io.serac.core.define.DefinedTable.struct;
import static io.serac.core.define.DefinedTable.term;
import static io.serac.core.define.SchemaChanges.add;
import static io.serac.core.define.SchemaChanges.drop;
import static io.serac.core.define.SchemaChanges.move;
import static io.serac.core.define.SchemaChanges.promote;
import static io.serac.core.define.SchemaChanges.rename;
import static io.serac.core.define.SchemaChanges.setDefault;
import static io.serac.core.define.SchemaChanges.setRequired;
import static io.serac.core.define.SchemaChanges.unionWith;
import static io.serac.core.error.ErrorCode.COLUMN_NOT_FOUND;
import static io.serac.core.error.ErrorCode.INVALID_PARTITIONING;
import static io.serac.core.error.ErrorCode.INVALID_SCHEMA;
import static io.serac.core.error.ErrorCode.INVALID_VALUE;
import static io.serac.core.type.Type.Simple.DATE;
import static io.serac.core.type.Type.Simple.DOUBLE;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static io.serac.core.type.Type.Simple.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Update;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SchemaChangesTest {
  private static final Field A = column("a", INT);
  private static final Field B = column("b", STRING);
  private static final Position LAST = new Position.Last();

  private final DefinedTable table =
      create(
          2,
          A,
          B,
          struct("s", A),
          list("xs", Type.Struct.of(A, B)),
          map("m", Type.Struct.of(A), Type.Struct.of(A)));

  @Test
  void makesSeveralChangesAtAnyDepthInOneCommit() {
    table.alter(
        add(null, column("c", DATE), new Position.First()),
        add(null, list("d", INT), new Position.After("C")),
        add(table.id("m.value"), B.withDoc("new"), LAST),
        drop(table.id("xs.element.b")),
        promote(table.id("xs.element.a"), LONG),
        rename(table.id("s.a"), "z"),
        move(table.id("a"), new Position.After("s")));

    assertThat(table.metadata().schema())
        .hasToString(
            "struct<c: date, d: list<int>, b: string, s: struct<z: int>, a: int,"
                + " xs: list<struct<a: long>>,"
                + " m: map<struct<a: int>, struct<a: int, b: string>>>");
    assertThat(table.field("m.value.b").doc()).isEqualTo("new");
    assertThat(table.commits()).isEqualTo(2);
  }

  @Test
  void neverReusesADroppedId() {
    table.alter(add(null, column("c", INT), LAST));
    int dropped = table.id("c");
    table.alter(drop(dropped));
    assertThat(table.metadata().currentSchemaId()).isZero();

    table.alter(add(null, column("c", INT), LAST));
    assertThat(table.id("c")).isEqualTo(dropped + 1);
  }

  @Test
  void followsAColumnThatWasRenamedMeanwhile() {
    Change widen = promote(table.id("a"), LONG);
    table.alter(rename(table.id("a"), "old"), add(null, A, LAST));

    table.alter(widen);
    assertThat(table.field("old").type()).isEqualTo(LONG);
    assertThat(table.field("a").type()).isEqualTo(INT);

    table.alter(drop(table.id("old")));
    assertRefused(COLUMN_NOT_FOUND, "old has been dropped", () -> table.alter(widen));
  }

  @Test
  void commitsNothingForNoChange() {
    table.alter(promote(table.id("a"), INT), setRequired(table.id("a"), false));

    assertThat(table.commits()).isOne();
  }

  @Test
  void refusesWhatOldFilesCouldNotFollow() {
    refuse(table, "from string to int", promote(table.id("b"), INT));
    refuse(table, "keys of map m", promote(table.id("m.key.a"), LONG));
    refuse(table, "keys of map m", add(table.id("m.key"), B, LAST));
    refuse(table, "Only a struct's", drop(table.id("xs.element")));
    refuse(table, "Only a struct's", add(table.id("a"), B, LAST));
    refuse(table, "no field", drop(table.id("s.a")));
    refuse(table, "Two columns", rename(table.id("a"), "B"));
    refuse(table, "metadata column", rename(table.id("a"), "_file"));
    refuse(table, "cannot be NOT NULL", add(table.id("s"), B.withRequired(true), LAST));
    refuse(create(2, A), "last column", drop(1));
    assertThat(table.commits()).isOne();
  }

  @Test
  void keepsTheSourcesOfPartitioningAndOrder() {
    DefinedTable laidOut = create(2, List.of(term("bucket[2]", "s.a")), A, B, struct("s", A));
    laidOut.alter(TableChanges.sortBy(List.of(List.of("b"))));

    refuse(laidOut, "partitioned by it", drop(laidOut.id("s")));
    refuse(laidOut, "sorted by it", drop(laidOut.id("b")));
    laidOut.alter(TableChanges.sortBy(List.of()), drop(laidOut.id("b")));
    assertThat(laidOut.metadata().schema().columns()).hasSize(2);
  }

  @Test
  void aColumnCannotTakeTheNameOfAPartitionFieldThatStillHasItsSource() {
    DefinedTable once = create(2, List.of(term("identity", "a"), term("bucket[2]", "b")), A, B);
    once.define(Map.of(), List.of(), A, B);

    assertRefused(
        INVALID_PARTITIONING, "a would name", () -> once.alter(rename(1, "z"), add(null, A, LAST)));
    assertRefused(INVALID_PARTITIONING, "b_bucket", () -> once.alter(rename(1, "b_bucket")));
    once.alter(drop(1), add(null, A, LAST));
    assertThat(once.id("a")).isEqualTo(3);
  }

  @Test
  void keepsIdentifierFieldsRequired() {
    DefinedTable keyed = create(2, B, struct("s", A.withRequired(true), B).withRequired(true));
    Schema identified = new Schema(1, keyed.metadata().schema().struct(), Set.of(keyed.id("s.a")));
    keyed.commit(
        (base, staging) ->
            Proposal.of(new Update.AddSchema(identified), new Update.SetCurrentSchema(1)));

    refuse(keyed, "identifies rows", drop(keyed.id("s.a")));
    refuse(keyed, "identifies rows", setRequired(keyed.id("s"), false));
    keyed.alter(rename(keyed.id("s.a"), "key"));
    assertThat(keyed.metadata().schema().identifierIds()).containsExactly(keyed.id("s.key"));
  }

  @Test
  void becomesRequiredOnlyWithoutRows() {
    table.alter(setRequired(table.id("a"), true));
    assertThat(table.field("a").required()).isTrue();

    table.append("audit");
    refuse(table, "may hold nulls", setRequired(table.id("b"), true));
  }

  @Test
  void anInitialDefaultOnlyEverWidens() {
    DefinedTable third = create(3, B);
    third.alter(add(null, A.withRequired(true).withDefaults(null, 5), LAST));
    third.alter(setDefault(2, 6), promote(2, LONG));
    assertThat(third.field("a")).isEqualTo(new Field(2, "a", LONG, true, null, 5L, 6L));

    third.alter(setDefault(2, null));
    assertThat(third.field("a")).isEqualTo(new Field(2, "a", LONG, true, null, 5L, null));

    Field notANumber = column("x", DOUBLE).withDefaults(null, Double.NaN);
    assertRefused(INVALID_VALUE, "NaN", () -> third.alter(add(null, notANumber, LAST)));
  }

  @Test
  void aDateBecomesATimestampOnlyIfPartitionsStayTheSame() {
    List<Term> terms = List.of(term("month", "p"), term("bucket[2]", "q"));
    DefinedTable third = create(3, terms, column("p", DATE), column("q", DATE));

    third.alter(promote(1, TIMESTAMP));
    assertThat(third.field("p").type()).isEqualTo(TIMESTAMP);
    refuse(third, "q_bucket would change", promote(2, TIMESTAMP));
    refuse(create(2, column("p", DATE)), "format version 2", promote(1, TIMESTAMP));
  }

  @Test
  void unitesByNameAtAnyDepth() {
    Field wide = column("A", LONG);
    Type.Struct incoming =
        Type.Struct.of(
            struct("n", B).withRequired(true),
            column("b", INT),
            list("XS", Type.Struct.of(column("c", DATE), wide)));

    table.commit(unionWith(incoming, false));
    table.commit(unionWith(Type.Struct.of(list("xs", Type.Struct.of(A))), true));

    assertThat(table.field("xs").type()).hasToString("list<struct<a: long, b: string, c: date>>");
    assertThat(table.field("b").type()).isEqualTo(STRING);
    assertThat(table.field("n").required()).isFalse();
    assertThat(table.commits()).isEqualTo(2);
    assertRefused(
        INVALID_SCHEMA, "Two columns", () -> table.commit(unionWith(Type.Struct.of(wide), true)));
  }

  private static void refuse(DefinedTable target, String reason, Change change) {
    assertRefused(INVALID_SCHEMA, reason, () -> target.alter(change));
  }
}
