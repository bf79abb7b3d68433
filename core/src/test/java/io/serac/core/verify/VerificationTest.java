package io.serac.core.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.define.Alteration;
import io.serac.core.define.Restore;
import io.serac.core.define.SchemaChanges;
import io.serac.core.define.TableDefinition;
import io.serac.core.error.ErrorCode;
import io.serac.core.maintenance.Cluster;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.Client;
import io.serac.core.toy.Listings;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.ToyRow;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class VerificationTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);

  /** Every file holds one row, whose value only a long can hold. */
  private record WideRows() implements RowSource {
    @Override
    public boolean canRead(Type type) {
      return true;
    }

    @Override
    public void read(
        ContentFile file,
        Type.Struct columns,
        List<Integer> fieldIds,
        Consumer<List<Object>> sink) {
      if (columns.fields().get(0).type() != Type.Simple.LONG) {
        throw ErrorCode.SCHEMA_MISMATCH.error("A long cannot be read as an int.");
      }
      sink.accept(List.of());
    }
  }

  @Test
  void aFileIsNotDamagedBecauseARestoreNarrowedItsColumn() {
    TableMetadata narrow =
        client.create(new TableDefinition(Type.Struct.of(ToyRow.KEY), List.of(), Map.of()));
    Snapshot first = client.commit(narrow, client.append(narrow, List.of())).snapshotOf(Ref.MAIN);
    TableMetadata wide =
        client.commit(narrow, Alteration.of(SchemaChanges.promote(1, Type.Simple.LONG)));
    storage.write("/f", new byte[100]);
    wide =
        client.commit(
            wide, client.append(wide, List.of(Listings.data("/f", Partition.of(0), 1, Map.of()))));
    TableMetadata restored = client.commit(wide, Restore.of(wide, first));
    Verification verification = new Verification(client.environment(), Cluster.local(storage), 0);

    assertThat(restored.schema()).isEqualTo(narrow.schema());
    assertThat(verification.run(restored, List.of(wide.snapshotOf(Ref.MAIN)), new WideRows()))
        .isEmpty();
  }
}
