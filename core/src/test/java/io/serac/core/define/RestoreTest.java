package io.serac.core.define;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.ToyRow;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestoreTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);

  @ParameterizedTest
  @CsvSource({"1, true", "1, false", "3, true", "3, false"})
  void undoesAReplacementWithOrWithoutTheOldMetadataFile(int version, boolean fileIsKept) {
    client.create(version, Map.of());
    TableMetadata then = client.run(AppendStatement.of("a", 1));
    Type.Struct other = Type.Struct.of(Field.optional(1, "x", Type.Simple.INT));
    List<CheckConstraint> constraints = List.of(new CheckConstraint("c", "x > 0"));
    TableMetadata replaced =
        client.commit(
            then,
            new DefineTable(
                then,
                new TableDefinition(
                    other, List.of(), List.of(List.of("x")), Map.of(), constraints, List.of())));
    if (!fileIsKept) {
      storage.delete(then.file());
    }

    TableMetadata restored =
        client.commit(replaced, Restore.of(replaced, then.snapshotOf(Ref.MAIN)));

    assertThat(restored.schema()).isEqualTo(then.schema());
    assertThat(restored.spec()).isEqualTo(then.spec());
    assertThat(restored.sortOrder()).isEqualTo(then.sortOrder());
    assertThat(restored.properties()).isEqualTo(then.properties());
    assertThat(client.rows()).containsExactly(ToyRow.inserted("a", 1));
  }

  @Test
  void aPartitionSourceStaysWide() {
    client.create(2, Map.of());
    Snapshot target = client.run(AppendStatement.of("a", 1)).snapshotOf(Ref.MAIN);
    TableMetadata wide =
        client.commit(
            client.load(),
            Alteration.of(
                revision ->
                    revision.edit(ToyRow.KEY.id(), key -> key.promotedTo(Type.Simple.LONG))));

    assertThat(client.commit(wide, Restore.of(wide, target)).schema()).isEqualTo(wide.schema());
  }

  @Test
  void aCommitThatTheUserHasNotSeenIsAConflict() {
    client.create(2, Map.of());
    TableMetadata seen = client.run(AppendStatement.of("a", 1));
    client.run(AppendStatement.of("b", 2));

    assertFails(
        ErrorCode.COMMIT_CONFLICT,
        () -> client.commit(seen, Restore.of(seen, seen.snapshotOf(Ref.MAIN))));
  }
}
