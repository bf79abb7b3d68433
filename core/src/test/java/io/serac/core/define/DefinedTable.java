package io.serac.core.define;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.catalog.CommitOutcome;
import io.serac.core.catalog.TablePointer;
import io.serac.core.codec.MetadataJson;
import io.serac.core.commit.CommitLoop;
import io.serac.core.commit.Environment;
import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.LocalStorage;
import io.serac.core.transform.Transform;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.TableMetadataParser;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A table in memory. Every version that it commits must also open in Iceberg. */
final class DefinedTable implements TablePointer {
  private TableMetadata metadata = TableMetadata.blank(new UUID(0, 1).toString(), "/table");
  private int commits;

  static DefinedTable create(int formatVersion, List<Term> partitioning, Field... columns) {
    DefinedTable table = new DefinedTable();
    table.define(Map.of("format-version", "" + formatVersion), partitioning, columns);
    return table;
  }

  static DefinedTable create(int formatVersion, Field... columns) {
    return create(formatVersion, List.of(), columns);
  }

  static Field column(String name, Type type) {
    return Field.optional(0, name, type);
  }

  static Field struct(String name, Field... fields) {
    return column(name, Type.Struct.of(fields));
  }

  static Field list(String name, Type element) {
    return column(name, new Type.ListOf(0, element, false));
  }

  static Field map(String name, Type key, Type value) {
    return column(name, new Type.MapOf(0, key, 0, value, false));
  }

  static Term term(String transform, String column) {
    return new Term(List.of(column.split("\\.")), Transform.parse(transform));
  }

  static void assertRefused(ErrorCode code, String reason, ThrowingCallable action) {
    assertThatThrownBy(action)
        .hasMessageContaining(reason)
        .isInstanceOfSatisfying(SeracException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  TableMetadata metadata() {
    return metadata;
  }

  int commits() {
    return commits;
  }

  int id(String column) {
    return field(column).id();
  }

  Field field(String column) {
    return metadata.schema().field(List.of(column.split("\\.")), true);
  }

  DefineTable stage(Map<String, String> properties, List<Term> partitioning, Field... columns) {
    return new DefineTable(
        metadata, new TableDefinition(Type.Struct.of(columns), partitioning, properties));
  }

  void define(Map<String, String> properties, List<Term> partitioning, Field... columns) {
    commit(stage(properties, partitioning, columns));
  }

  void alter(Change... changes) {
    commit(Alteration.of(changes));
  }

  void commit(Operation operation) {
    new CommitLoop("table", this, Environment.of(new LocalStorage())).commit(metadata, operation);
  }

  /** Moves a branch to a new snapshot, whose files are never read. */
  void append(String branch) {
    long id = commits + 1;
    long sequence = metadata.formatVersion() == 1 ? 0 : metadata.lastSequenceNumber() + 1;
    Long rows = metadata.formatVersion() < 3 ? null : 0L;
    Map<String, String> summary = Map.of(Snapshot.OPERATION, Snapshot.APPEND);
    long now = metadata.lastUpdatedMillis();
    Snapshot snapshot =
        new Snapshot(id, null, sequence, now, "/list", List.of(), summary, null, rows, rows);
    commit(
        (base, staging) ->
            Proposal.of(
                new Update.AddSnapshot(snapshot), new Update.SetRef(branch, Ref.branch(id))));
  }

  org.apache.iceberg.TableMetadata inIceberg() {
    return TableMetadataParser.fromJson(new String(MetadataJson.write(metadata, false), UTF_8));
  }

  @Override
  public Optional<TableMetadata> current() {
    return commits == 0 ? Optional.empty() : Optional.of(metadata);
  }

  @Override
  public CommitOutcome swap(TableMetadata base, TableMetadata next, Proposal proposal) {
    metadata = MetadataJson.parse("v" + ++commits, MetadataJson.write(next, false));
    assertThat(inIceberg().lastColumnId()).isEqualTo(next.lastColumnId());
    return new CommitOutcome.Committed(metadata);
  }
}
