package io.serac.core.feed;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.Upkeep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stream over appended rows that starts at a time before the table's first commit. */
class BacklogTest {
  private static final StreamRules RULES =
      new StreamRules(false, false, false, Optional.of(0L), false);

  private final Client client = Client.of(new MemoryStorage());

  @BeforeEach
  void createTable() {
    client.create(2, Map.of());
  }

  @Test
  void aFirstBatchIsRunAgainOnlyIfAllOfItIsLeft() {
    append(3);
    Bookmark end = advance(new Backlog(RULES));
    assertThat(firstBatch(new Backlog(RULES), end)).hasSize(3);

    client.perform(new Upkeep.Expire(2));

    assertFails(ErrorCode.SNAPSHOT_NOT_FOUND, () -> firstBatch(new Backlog(RULES), end));
  }

  @Test
  void commitsThatExpiredBeforeTheStreamBeganAreNotMissed() {
    append(3);
    client.perform(new Upkeep.Expire(1));
    append(1);
    Backlog backlog = new Backlog(RULES);
    Bookmark end = advance(backlog);

    assertThat(firstBatch(backlog, end)).hasSize(2);
    assertThat(firstBatch(new Backlog(RULES), end)).hasSize(2);
  }

  @Test
  void aWaitingStreamFailsIfItsFirstCommitExpires() {
    Backlog backlog = new Backlog(RULES);
    assertThat(advance(backlog)).isEqualTo(Bookmark.START);

    append(2);
    client.perform(new Upkeep.Expire(1));

    assertFails(ErrorCode.SNAPSHOT_NOT_FOUND, () -> advance(backlog));
  }

  private void append(int commits) {
    IntStream.range(0, commits).forEach(key -> client.run(AppendStatement.of("a", key)));
  }

  private Bookmark advance(Backlog backlog) {
    TableMetadata table = client.load();
    return backlog.advance(
        client.planner(table),
        Bookmark.START,
        table.currentSnapshot().orElse(null),
        Backlog.Limit.NONE);
  }

  private List<Changes> firstBatch(Backlog backlog, Bookmark end) {
    return backlog.changes(client.planner(client.load()), Bookmark.START, end);
  }
}
