package io.serac.core.catalog;

import static io.serac.core.catalog.Commits.commit;
import static io.serac.core.catalog.Commits.committed;
import static io.serac.core.catalog.Commits.create;
import static io.serac.core.catalog.Commits.set;
import static io.serac.core.catalog.Commits.snapshot;
import static io.serac.core.catalog.Commits.swap;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.catalog.CommitOutcome.LostRace;
import io.serac.core.catalog.CommitOutcome.Rejected;
import io.serac.core.catalog.CommitOutcome.Unknown;
import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.storage.Workers;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderPointerTest {
  private static final TableName NAME = new TableName(List.of(), "t");

  private final TappedStorage tap = new TappedStorage();
  private Path metadata;
  private Catalog rivals;
  private TablePointer rival;
  private TablePointer pointer;
  private TableMetadata first;

  @BeforeEach
  void createTable(@TempDir Path warehouse) {
    metadata = warehouse.resolve("t/metadata");
    rivals = new FileSystemCatalog(new LocalStorage(), warehouse.toString());
    rival = rivals.table(NAME);
    pointer = FileSystemCatalog.atLocation(tap.storage, warehouse + "/t/");
    first = create(rival);
  }

  @Test
  void racingWritersLoseNothing() {
    List<Integer> writers = List.of(0, 1, 2, 3);
    Workers.map(
        Workers.shared(),
        writers,
        writer -> {
          for (int done = 0; done < 10; ) {
            CommitOutcome outcome =
                swap(rival, rival.current().orElseThrow(), set(writer + "." + done, ""));
            done += outcome instanceof LostRace ? 0 : 1;
          }
          return writer;
        });

    TableMetadata last = pointer.current().orElseThrow();
    assertThat(last.properties()).hasSize(40);
    assertThat(last.file()).endsWith("/v41.metadata.json");
  }

  @Test
  void onlyOneOfTwoCreatorsWins() {
    rivals.dropTable(NAME, true);
    tap.beforeNext("publish", () -> create(rival));

    assertThat(Commits.tryCreate(pointer)).isInstanceOf(LostRace.class);
  }

  @Test
  void looksEveryTimeButNeitherListsNorParsesAgain() {
    TableMetadata second = commit(pointer, set("k", "v"));
    assertThat(pointer.current()).containsSame(second);

    TableMetadata third = commit(rival, set("k", "w"));
    assertThat(pointer.current()).containsSame(third);
    assertThat(tap.calls).doesNotContain("list");
  }

  @Test
  void seesOtherContentUnderTheSamePath() throws IOException {
    Path file = Path.of(commit(pointer, set("padding", "x".repeat(100_000))).file());
    String other = UUID.randomUUID().toString();
    Files.writeString(file, Files.readString(file).replace(first.uuid(), other));

    assertThat(pointer.current().orElseThrow().uuid()).isEqualTo(other);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1",
        "3\n",
        " 3 \r\n",
        "\uFEFF3",
        "99",
        "0",
        "-1",
        "",
        "two",
        "99999999999999999999",
        "absent"
      })
  void findsTheLatestVersionWhateverTheHintSays(String hint) throws IOException {
    commit(rival, set("k", "v"));
    TableMetadata third = commit(rival, set("k", "w"));
    Files.writeString(metadata.resolve("version-hint.text"), hint);
    if (hint.equals("absent")) {
      Files.delete(metadata.resolve("version-hint.text"));
    }

    assertThat(pointer.current()).contains(third);
  }

  @Test
  void theBaseDecidesOnCompressionAndEachSuffixIsRead() throws IOException {
    TableMetadata second = commit(pointer, set("write.metadata.compression-codec", "gzip"));
    TableMetadata third = commit(pointer, set("write.metadata.compression-codec", "none"));
    assertThat(second.file()).endsWith("/v2.metadata.json");
    assertThat(third.file()).endsWith("/v3.gz.metadata.json");

    Path oldStyle = Files.move(Path.of(third.file()), metadata.resolve("v3.metadata.json.gz"));

    assertThat(pointer.current()).contains(third.storedAt(oldStyle.toString()));
    assertThat(swap(pointer, second, set("k", "v"))).isInstanceOf(LostRace.class);
  }

  @Test
  void aTwinUnderAnotherSuffixLeavesTheOutcomeUnknown() {
    tap.afterNext(
        "publish",
        () ->
            tap.storage.write(metadata + "/v2.gz.metadata.json", MetadataJson.write(first, true)));

    assertThat(swap(pointer, first, set("k", "v"))).isInstanceOf(Unknown.class);
  }

  @Test
  void aLostAnswerIsSettledByLookingAgain() {
    tap.afterNext("publish", TappedStorage::fail);
    Unknown unknown = (Unknown) swap(pointer, first, set("ours", ""));
    commit(rival, set("theirs", ""));

    assertThat(committed(unknown.lookAgain().get()).file()).endsWith("/v2.metadata.json");
    assertThat(pointer.current().orElseThrow().properties()).containsOnlyKeys("ours", "theirs");
  }

  @Test
  void aLostRequestIsSentAgainUnlessARivalCameFirst() {
    tap.beforeNext("publish", TappedStorage::fail);
    TableMetadata second =
        committed(((Unknown) swap(pointer, first, set("k", "v"))).lookAgain().get());
    tap.beforeNext("publish", TappedStorage::fail);
    Unknown overtaken = (Unknown) swap(pointer, second, set("k", "w"));
    commit(rival, set("k", "x"));

    assertThat(overtaken.lookAgain().get()).isInstanceOf(LostRace.class);
  }

  @Test
  void recognisesItsOwnFileWhenTheStoreSaysTheNameIsTaken() {
    tap.onNext("publish", call -> !(Boolean) call.get());

    assertThat(committed(swap(pointer, first, set("k", "v"))))
        .isEqualTo(rival.current().orElseThrow());
  }

  @Test
  void aFailedHintDoesNotFailTheCommit() {
    tap.beforeNext("overwrite", TappedStorage::fail);

    assertThat(commit(pointer, set("k", "v"))).isEqualTo(rival.current().orElseThrow());
  }

  @Test
  void rejectsWhatCannotSucceed() {
    tap.onNext(
        "publish",
        call -> {
          throw StorageErrors.failed("write", "v2", new AccessDeniedException("v2"));
        });

    assertThat(swap(pointer, first, set("k", "v"))).isInstanceOf(Rejected.class);
    assertThat(swap(pointer, first, new Update.SetLocation("/elsewhere")))
        .isInstanceOf(Rejected.class);
    assertThat(swap(pointer, first, set("write.metadata.path", "/elsewhere")))
        .isInstanceOf(Rejected.class);
    assertThat(pointer.current()).contains(first);
  }

  @Test
  void aCommitDoesNotReviveADroppedTable() {
    tap.beforeNext("publish", () -> rivals.dropTable(NAME, false));

    assertThat(swap(pointer, first, set("k", "v"))).isInstanceOf(LostRace.class);
    assertThat(pointer.current()).isEmpty();
  }

  @Test
  void aCommitDoesNotTakeOverATableCreatedAnew() {
    tap.beforeNext(
        "publish",
        () -> {
          rivals.dropTable(NAME, true);
          create(rival);
        });

    assertThat(swap(pointer, first, set("k", "v"))).isInstanceOf(LostRace.class);
    assertThat(pointer.current().orElseThrow().uuid()).isNotEqualTo(first.uuid());
  }

  @Test
  void aNameFreedByDeletingOldVersionsIsNoCommit() {
    tap.beforeNext("publish", () -> overtake(snapshot(2, 1), set("a", ""), set("b", "")));

    assertThat(swap(pointer, first, snapshot(1, 1))).isInstanceOf(LostRace.class);
    assertThat(metadata.resolve("v2.metadata.json")).doesNotExist();
    assertThat(pointer.current().orElseThrow().snapshots()).containsOnlyKeys(2L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aCommitThatOthersBuiltOnStandsThoughItsBaseIsDeleted(int laterCommits) {
    tap.afterNext(
        "publish",
        () -> overtake(Collections.nCopies(laterCommits, set("a", "")).toArray(Update[]::new)));

    assertThat(committed(swap(pointer, first, snapshot(1, 1))).snapshots()).containsOnlyKeys(1L);
  }

  @Test
  void saysSoWhenNoEvidenceIsLeft() {
    tap.afterNext("publish", () -> overtake(set("a", ""), set("b", "")));

    assertThat(swap(pointer, first, set("k", "v"))).isInstanceOf(Unknown.class);
  }

  /** Commits as a rival who keeps only one earlier version. */
  private void overtake(Update... updates) {
    for (Update update : updates) {
      TableMetadata base = rival.current().orElseThrow();
      committed(swap(rival, base, update, set("write.metadata.previous-versions-max", "1")));
      base.metadataLog().forEach(old -> new LocalStorage().delete(old.file()));
    }
  }
}
