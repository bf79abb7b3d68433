package io.serac.core.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.serac.core.filter.Filter;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.OtherEngine;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnapshotDiffTest {
  private final Client client = Client.of(new MemoryStorage());

  @Test
  void anEqualityDeleteChangesOnlyTheFilesThatItReachesWhicheverWayItGoes() {
    client.create(2, Map.of());
    IntStream.of(1, 3, 11).forEach(key -> client.run(AppendStatement.of("a", key, key + 1)));
    client.run(new OtherEngine.EqualityDelete(1));
    Snapshot before = client.run(new OtherEngine.EqualityDelete(3)).snapshotOf(Ref.MAIN);
    TableMetadata table = client.run(new OtherEngine.EqualityDelete(4));
    Snapshot after = table.snapshotOf(Ref.MAIN);
    SnapshotDiff diff = new SnapshotDiff(client.planner(table), Filter.allRows());

    assertThat(diff.between(before, after))
        .extracting(
            ChangedRows::isInsert, rows -> keysIn(rows.file()), rows -> keysIn(rows.otherSide()))
        .containsExactly(tuple(false, List.of(4), List.of()));
    assertThat(diff.between(after, before))
        .extracting(ChangedRows::isInsert, rows -> keysIn(rows.file()))
        .containsExactly(tuple(true, List.of(4)));
  }

  private List<Integer> keysIn(PlannedFile file) {
    return client.files().liveRows(file).stream().map(found -> found.row().key()).toList();
  }
}
