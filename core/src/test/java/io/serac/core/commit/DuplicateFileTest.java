package io.serac.core.commit;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.RowStatement;
import io.serac.core.toy.ToyRow;
import io.serac.core.toy.Upkeep;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another engine has listed one file twice, so its rows count twice. */
class DuplicateFileTest {
  private final Client client = Client.of(new MemoryStorage());

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itIsNotCompactedButItsRowsCanBeMarked(boolean inOneManifest) {
    TableMetadata created = client.create(2, Map.of());
    List<ContentFile> file = client.write(AppendStatement.of("a", 1, 2).rows(), List.of());
    if (inOneManifest) {
      client.commit(created, client.append(created, List.of(file.get(0), file.get(0))));
    } else {
      client.commit(created, client.append(created, file));
      client.commit(created, client.append(created, file));
    }

    assertFails(ErrorCode.CORRUPT_FILE, this::compact).hasMessageContaining("twice");
    client.run(
        new RowStatement(
            "d",
            RowStatement.Action.DELETE,
            List.of(1),
            RowStatement.Mode.MERGE_ON_READ,
            Isolation.SNAPSHOT));

    assertThat(client.rows()).extracting(ToyRow::key).containsExactly(2, 2);
    assertFails(ErrorCode.CORRUPT_FILE, () -> client.perform(new Upkeep.CompactDeletes()))
        .hasMessageContaining("twice");
  }

  private void compact() {
    client.perform(new Upkeep.Compact(true, 1, true));
  }
}
