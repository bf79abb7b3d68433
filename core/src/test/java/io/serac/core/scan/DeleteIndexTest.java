package io.serac.core.scan;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Deletes;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.ManifestEntry.Status;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.toy.Client;
import io.serac.core.toy.Listings;
import io.serac.core.toy.Measurements;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.ToyRow;
import io.serac.core.transform.Bucket;
import io.serac.core.type.Bytes;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type.Simple;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeleteIndexTest {
  private static final Partition HOME = Partition.of(0, 0);
  private static final Partition NEXT_DOOR = Partition.of(0, 10);
  private static final Partition OTHER_SPEC = Partition.of(1, 0);
  private static final Partition EVERYWHERE = Partition.of(2);
  private static final long AGE = 5;

  private final Client client = Client.of(new MemoryStorage());
  private DeleteIndex index;

  @BeforeEach
  void createTable() {
    client.create(3, Map.of());
    PartitionField bucket = new PartitionField(1001, "b", ToyRow.KEY.id(), new Bucket(2));
    TableMetadata table =
        client.update(
            new Update.AddSpec(new PartitionSpec(1, List.of(bucket))),
            new Update.AddSpec(new PartitionSpec(2, List.of())));
    index = new DeleteIndex(table, Schema.of(ToyRow.KEY));
  }

  @Test
  void positionDeletesApplyToFilesOfTheirPartitionThatAreNoNewer() {
    addPositions("older", AGE - 1, HOME, null);
    addPositions("same commit", AGE, HOME, null);
    addPositions("newer", AGE + 1, HOME, null);
    addPositions("next door", AGE + 1, NEXT_DOOR, null);
    addPositions("other spec", AGE + 1, OTHER_SPEC, null);
    addPositions("unpartitioned", AGE + 1, EVERYWHERE, null);
    assertThat(applying()).containsOnly("same commit", "newer");
  }

  @Test
  void positionDeletesNameTheirFileOutrightOrByBounds() {
    addPositions("named", AGE, HOME, "m");
    addPositions("names another", AGE, HOME, "n");
    addPathBounds("only it", "m", "m");
    addPathBounds("around it", "a", "z");
    addPathBounds("beside it", "n", "z");
    assertThat(deletes(Map.of()))
        .extracting(delete -> delete.file().path(), PlannedFile.PlannedDelete::exclusive)
        .containsOnly(tuple("named", true), tuple("only it", true), tuple("around it", false));
  }

  @Test
  void equalityDeletesApplyToOlderFilesOfTheirPartitionOrOfAll() {
    addEquality("same commit", AGE, HOME);
    addEquality("newer", AGE + 1, HOME);
    addEquality("next door", AGE + 1, NEXT_DOOR);
    addEquality("other spec", AGE + 1, OTHER_SPEC);
    addEquality("global", AGE + 1, EVERYWHERE);
    addEquality("global, same commit", AGE, EVERYWHERE);
    assertThat(applying()).containsOnly("newer", "global");
  }

  @Test
  void statisticsRuleEqualityDeletesOutButANullMatchesANull() {
    addEquality("low", AGE + 1, HOME, 1L, 3L);
    addEquality("touching", AGE + 1, HOME, 3L, 4L);
    addEquality("null", AGE + 1, HOME, 1L, null);
    assertThat(applying(4L, 6L)).containsOnly("touching");
    assertThat(applying(6L, null)).containsOnly("null");
  }

  @Test
  void anEqualityDeleteStillAppliesByADroppedColumn() {
    addEquality("dropped", AGE + 1, HOME);
    assertThat(deletes(Map.of()).get(0).keyColumns().fields()).containsExactly(ToyRow.VALUE);
  }

  @Test
  void aVectorStandsInForPositionDeletesOnly() {
    addPositions("named", AGE, HOME, "m");
    addPositions("shared", AGE, HOME, null);
    addEquality("equality", AGE + 1, HOME);
    addVector("vector");
    assertThat(applying()).containsOnly("vector", "equality");
  }

  @Test
  void twoVectorsForOneFileAreRefused() {
    addVector("first");
    addVector("second");
    assertFails(ErrorCode.CORRUPT_FILE, this::applying);
  }

  private void addPositions(String path, long age, Partition partition, @Nullable String target) {
    add(
        age,
        Listings.deletes(path, partition, new Deletes(List.of(), target, null, null), Map.of()));
  }

  private void addPathBounds(String path, String lower, String upper) {
    ColumnStats paths =
        Measurements.of(Simple.STRING, List.of(Bytes.utf8(lower), Bytes.utf8(upper)));
    add(
        AGE,
        Listings.deletes(
            path, HOME, Deletes.NONE, Map.of(ReservedFields.DELETED_PATH.id(), paths)));
  }

  private void addVector(String path) {
    add(AGE + 1, Listings.deletes(path, HOME, new Deletes(List.of(), "m", 4L, 40L), Map.of()));
  }

  private void addEquality(String path, long age, Partition partition, Long... values) {
    add(
        age,
        Listings.deletes(
            path,
            partition,
            new Deletes(List.of(ToyRow.VALUE.id()), null, null, null),
            statsOf(values)));
  }

  private void add(long age, ContentFile file) {
    index.add(new ManifestEntry(Status.ADDED, age, age, age, file), "manifest");
  }

  private List<String> applying(Long... values) {
    return Lists.transform(deletes(statsOf(values)), delete -> delete.file().path());
  }

  private List<PlannedFile.PlannedDelete> deletes(Map<Integer, ColumnStats> stats) {
    return index.deletesFor(
        new ManifestEntry(Status.ADDED, AGE, AGE, AGE, Listings.data("m", HOME, 2, stats)));
  }

  private static Map<Integer, ColumnStats> statsOf(Long... values) {
    return values.length == 0
        ? Map.of()
        : Map.of(ToyRow.VALUE.id(), Measurements.of(Simple.LONG, Arrays.asList(values)));
  }
}
