package io.serac.core.commit;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.catalog.CommitOutcome;
import io.serac.core.catalog.TablePointer;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.Storage;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.MemoryStorage.Kind;
import io.serac.core.toy.ToyRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitLoopTest {
  private static final RuntimeException TIMEOUT = new IllegalStateException("timed out");

  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);
  private final List<TableMetadata> offered = new ArrayList<>();

  /** What becomes of one attempt, given the catalog's real swap. */
  private interface Script {
    CommitOutcome answer(Supplier<CommitOutcome> swap);
  }

  @Test
  void aLostRaceReusesTheManifestAndDeletesOnlyTheUnusedList() {
    client.create(2, Map.of());
    TableMetadata table = append(swap -> loseRacesUntil(3, swap));
    assertThat(client.rows()).hasSize(3);
    assertThat(offered)
        .extracting(each -> each.currentSnapshot().orElseThrow().id())
        .containsOnly(table.currentSnapshot().orElseThrow().id());
    assertThat(count(Kind.MANIFEST_LIST)).isEqualTo(3);
    assertThat(client.plan(table, ToyRow.keyIn(List.of(1))).get(0).manifestPath())
        .as("the commit's first file")
        .endsWith("-0-m.avro");
  }

  @Test
  void aRejectedCommitLeavesNoMetadataBehind() {
    client.create(2, Map.of());
    assertThatThrownBy(() -> append(swap -> new CommitOutcome.Rejected(TIMEOUT))).isSameAs(TIMEOUT);
    assertThat(offered).hasSize(1);
    assertThat(count(Kind.MANIFEST) + count(Kind.MANIFEST_LIST)).isZero();
  }

  @Test
  void anUnknownOutcomeThatStaysUnknownDeletesNothing() {
    client.create(2, Map.of());
    AtomicInteger looks = new AtomicInteger();
    Supplier<CommitOutcome> failingLook =
        () -> {
          looks.incrementAndGet();
          throw TIMEOUT;
        };
    assertFails(
            ErrorCode.COMMIT_STATE_UNKNOWN,
            () ->
                append(
                    swap ->
                        offered.size() == 1
                            ? new CommitOutcome.LostRace()
                            : new CommitOutcome.Unknown(TIMEOUT, failingLook)))
        .hasMessageContainingAll("timed out", "No file was deleted", "history");
    assertThat(looks).hasValue(3);
    assertThat(count(Kind.MANIFEST_LIST)).isEqualTo(2);
    assertThat(count(Kind.MANIFEST)).isEqualTo(1);
  }

  @Test
  void anUnknownOutcomeIsSettledByLookingAgain() {
    client.create(2, Map.of());
    append(swap -> new CommitOutcome.Unknown(TIMEOUT, () -> loseRacesUntil(2, swap)));
    assertThat(offered).hasSize(2);
    assertThat(client.rows()).hasSize(2);
  }

  @Test
  void onlyTimeLimitsRetriesByDefault() {
    client.create(2, Map.of());
    long start = client.environment().time().nowMillis();
    assertFails(
        ErrorCode.COMMIT_RETRIES_EXHAUSTED, () -> append(swap -> new CommitOutcome.LostRace()));
    assertThat(client.environment().time().nowMillis() - start).isEqualTo(1_800_000);
    assertThat(offered).hasSizeBetween(30, 200);
    assertThat(count(Kind.MANIFEST) + count(Kind.MANIFEST_LIST)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aUsersCountLimitsRetries(int retries) {
    client.create(2, Map.of(TableProperties.COMMIT_RETRIES.key(), "" + retries));
    assertFails(
        ErrorCode.COMMIT_RETRIES_EXHAUSTED, () -> append(swap -> new CommitOutcome.LostRace()));
    assertThat(offered).hasSize(retries + 1);
  }

  @Test
  void anOperationWithNoUpdatesMakesNoVersion() {
    TableMetadata created = client.create(2, Map.of());
    assertThat(client.update().file()).isEqualTo(created.file());
  }

  @Test
  void aTableThatWasDroppedOrCreatedAnewIsNotWritten() {
    TableMetadata seen = client.create(2, Map.of());
    Operation append = AppendStatement.of("a", 1).prepare(client, seen);
    assertFails(ErrorCode.TABLE_EXISTS, () -> client.create(2, Map.of()));
    client.catalog().dropTable(Client.NAME, false);
    assertFails(ErrorCode.TABLE_NOT_FOUND, () -> client.commit(seen, append));
    client.create(2, Map.of());
    assertFails(ErrorCode.COMMIT_CONFLICT, () -> client.commit(seen, append));
  }

  @Test
  void discardingTwoOperationsInOneDeletesTheFilesOfBoth() {
    TableMetadata seen = client.create(2, Map.of());
    Set<String> before = storage.paths();
    AppendStatement.of("a", 1)
        .prepare(client, seen)
        .andThen(AppendStatement.of("b", 2).prepare(client, seen))
        .discard(storage);
    assertThat(storage.paths()).isEqualTo(before);
  }

  @Test
  void oldVersionsGoOldestFirstThoughAnEarlierCommitLeftSome() {
    client.create(2, Map.of(TableProperties.PREVIOUS_VERSIONS_MAX.key(), "2"));
    IntStream.range(0, 8).forEach(key -> client.run(AppendStatement.of("a", key)));
    client.update(
        new Update.SetProperties(Map.of(TableProperties.DELETE_OLD_METADATA.key(), "true")));
    assertThat(storage.list("/warehouse/t/metadata"))
        .extracting(Storage.Listed::name)
        .filteredOn(name -> name.endsWith(".json"))
        .containsOnly("v8.metadata.json", "v9.metadata.json", "v10.metadata.json");
  }

  private CommitOutcome loseRacesUntil(int attempt, Supplier<CommitOutcome> swap) {
    if (offered.size() < attempt) {
      client.run(AppendStatement.of("rival" + offered.size(), 2));
    }
    return swap.get();
  }

  private TableMetadata append(Script script) {
    TablePointer real = client.pointer();
    TablePointer scripted =
        new TablePointer() {
          @Override
          public Optional<TableMetadata> current() {
            return real.current();
          }

          @Override
          public CommitOutcome swap(TableMetadata base, TableMetadata next, Proposal proposal) {
            offered.add(next);
            return script.answer(() -> real.swap(base, next, proposal));
          }
        };
    TableMetadata seen = client.load();
    return new CommitLoop("t", scripted, client.environment())
        .commit(seen, AppendStatement.of("ours", 1).prepare(client, seen));
  }

  private long count(Kind kind) {
    return storage.paths().stream().filter(path -> Kind.of(path) == kind).count();
  }
}
