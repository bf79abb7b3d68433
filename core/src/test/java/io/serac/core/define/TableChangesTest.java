package io.serac.core.define;

import static io.serac.core.define.DefinedTable.assertRefused;
import static io.serac.core.define.DefinedTable.column;
import static io.serac.core.define.DefinedTable.create;
import static io.serac.core.define.DefinedTable.struct;
import static io.serac.core.define.SchemaChanges.add;
import static io.serac.core.define.SchemaChanges.drop;
import static io.serac.core.define.SchemaChanges.rename;
import static io.serac.core.define.TableChanges.addConstraint;
import static io.serac.core.define.TableChanges.dropConstraint;
import static io.serac.core.define.TableChanges.setProperty;
import static io.serac.core.define.TableChanges.unsetProperty;
import static io.serac.core.error.ErrorCode.COLUMN_NOT_FOUND;
import static io.serac.core.error.ErrorCode.COMMIT_CONFLICT;
import static io.serac.core.error.ErrorCode.INVALID_ARGUMENT;
import static io.serac.core.error.ErrorCode.INVALID_OPTION;
import static io.serac.core.error.ErrorCode.INVALID_SCHEMA;
import static io.serac.core.error.ErrorCode.UNSUPPORTED_FORMAT_VERSION;
import static io.serac.core.type.Type.Simple.INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.codec.NameMappingJson;
import io.serac.core.option.TableProperties;
import io.serac.core.type.NameMapping;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableChangesTest {
  private static final String METRICS = "write.metadata.metrics.column.";
  private static final String BLOOM = "write.parquet.bloom-filter-enabled.column.";
  private static final String MAPPING = TableProperties.NAME_MAPPING.key();

  private final DefinedTable table =
      create(
          1,
          column("a", INT),
          column("length", INT),
          struct("s", column("x", INT), column("y", INT)));

  @Test
  void upgradesTheFormatAndNeverLowersIt() {
    table.append("main");
    table.alter(setProperty("format-version", "2"));
    table.alter(setProperty("format-version", "3"));

    assertThat(table.inIceberg().formatVersion()).isEqualTo(3);
    assertRefused(
        UNSUPPORTED_FORMAT_VERSION,
        "3 to 3",
        () -> table.alter(setProperty("format-version", "2")));
  }

  @ParameterizedTest
  @CsvSource({
    "commit.retry.num-retries, many",
    "format-version, two",
    "write.metadata.metrics.column.a, some",
    "schema.name-mapping.default, {",
    "current-snapshot-id, 1",
    "serac.constraint.c, a > 0"
  })
  void refusesAProperty(String key, String value) {
    assertRefused(INVALID_OPTION, key, () -> table.alter(setProperty(key, value)));
  }

  @Test
  void columnPropertiesFollowTheirColumns() {
    table.alter(
        unsetProperty("write.parquet.compression-codec"),
        setProperty(METRICS + "a", "none"),
        setProperty(METRICS + "length", "full"),
        setProperty(BLOOM + "s.x", "true"),
        setProperty(BLOOM + "s.y", "false"));

    table.alter(
        rename(table.id("a"), "length"),
        rename(table.id("length"), "a"),
        rename(table.id("s"), "t"),
        drop(table.id("s.y")));

    assertThat(table.metadata().properties())
        .isEqualTo(
            Map.of(METRICS + "length", "none", METRICS + "a", "full", BLOOM + "t.x", "true"));
    assertRefused(
        COLUMN_NOT_FOUND, "no column", () -> table.alter(setProperty(METRICS + "s.x", "none")));
  }

  @Test
  void theNameMappingGainsNamesButNeverReassignsOne() {
    table.alter(
        setProperty(
            MAPPING, NameMappingJson.write(NameMapping.of(table.metadata().schema().struct()))));

    table.alter(
        rename(table.id("s.x"), "z"),
        drop(table.id("a")),
        add(null, column("a", INT), new Position.Last()),
        add(null, column("b", INT), new Position.Last()));

    NameMapping mapping = NameMappingJson.read(table.metadata().properties().get(MAPPING));
    assertThat(mapping.find("s").orElseThrow().inside().find("z").orElseThrow().names())
        .containsExactly("x", "z");
    assertThat(mapping.find("a").orElseThrow().id()).isOne();
    assertThat(mapping.find("b").orElseThrow().id()).isEqualTo(table.id("b"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "A > 0 | a",
        "`length` > 0 -- a | length",
        "length('a') > s.x | s s.x",
        "s['y'] > 0 /* x */ | s s.y"
      })
  void aConstraintHoldsOnToItsColumns(String sql, String used) {
    table.alter(addConstraint(new CheckConstraint("c", sql), table.metadata()));

    for (String name : List.of("s.x", "s.y", "s", "a", "length")) {
      int id = table.id(name);
      if (List.of(used.split(" ")).contains(name)) {
        assertRefused(INVALID_SCHEMA, "constraint c", () -> table.alter(rename(id, "other")));
        assertRefused(INVALID_SCHEMA, "constraint c", () -> table.alter(drop(id)));
      } else {
        table.alter(rename(id, "other" + id));
      }
    }
  }

  @Test
  void aConstraintIsAddedOnceAndOnlyOverTheRowsThatWereChecked() {
    CheckConstraint positive = new CheckConstraint("c", "a > 0");
    Change stale = addConstraint(positive, table.metadata());
    table.append("main");
    assertRefused(COMMIT_CONFLICT, "main was moved", () -> table.alter(stale));

    Change fresh = addConstraint(positive, table.metadata());
    table.alter(fresh);
    assertThat(CheckConstraint.in(table.metadata().properties())).containsExactly(positive);
    assertRefused(INVALID_ARGUMENT, "already has", () -> table.alter(fresh));

    table.alter(dropConstraint("C", false), dropConstraint("c", true));
    assertRefused(INVALID_ARGUMENT, "no constraint", () -> table.alter(dropConstraint("c", false)));
  }
}
