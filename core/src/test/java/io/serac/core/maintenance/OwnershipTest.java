package io.serac.core.maintenance;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipTest {
  private static final Spellings SPELLINGS = Spellings.of(path -> "s3://b" + path);

  @ParameterizedTest
  @CsvSource({
    "s3a://b/t/x/f, true",
    "S3://b//t/./f, true",
    "/t/data/f, true",
    "s3://b/shared/f, true",
    "s3://b/t, false",
    "s3://b/t2/f, false",
    "s3://b/t/../u/f, false",
    "s3://other/t/f, false",
    "gs://b/t/f, false"
  })
  void aTableOwnsItsFolders(String path, boolean isOwn) {
    Ownership ownership =
        Ownership.of(table(Map.of("write.data.path", "s3n://b/shared/")), SPELLINGS);
    assertThat(ownership.mayDelete(SPELLINGS.place(path))).isEqualTo(isOwn);
  }

  @ParameterizedTest
  @CsvSource({
    "/hive/_own/f, true",
    "/t/metadata/f, true",
    "/hive/f, false",
    "/hive/day=1/f, false",
    "/hive/_own/lent/f, false",
    "/t/f, false",
    "/chosen/f, false"
  })
  void whileItBorrowsItOwnsOnlyItsDataAndMetadataFolders(String path, boolean isOwn) {
    Ownership ownership = borrowing("[\"s3a://b/hive\", \"/hive/_own/lent\"]").including("/chosen");
    assertThat(ownership.mayDelete(SPELLINGS.place(path))).isEqualTo(isOwn);
    assertThat(Stream.of("/hive", "/hive/_own", "/hive/_own/lent"))
        .noneMatch(ownership::mayDeleteFolder);
  }

  @Test
  void aDataFolderThatIsAlsoBorrowedIsBorrowed() {
    assertThat(borrowing("[\"/hive/_own\"]").mayDelete(SPELLINGS.place("/hive/_own/f"))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/hive", "[1]", "{}", "null"})
  void aMarkerThatCannotBeReadStopsCleanup(String marker) {
    assertFails(ErrorCode.INVALID_OPTION, () -> borrowing(marker));
  }

  @Test
  void aCopiedFolderOwnsNothing() {
    TableMetadata copy = table(Map.of()).storedAt("s3://backup/t/metadata/v7.metadata.json");
    assertFails(ErrorCode.UNSAFE_CLEANUP, () -> Ownership.of(copy, SPELLINGS));
  }

  @Test
  void aRelocatedTableOwnsItsCopyOfAnAdoptedFolderAndNotTheOriginal() {
    TableMetadata original = table(Map.of("serac.adopted-folders", "[\"s3://b/hive\"]"));
    Relocation relocation = new Relocation(SPELLINGS, "s3://b", "s3://c", "s3://b/staging");
    Ownership copy =
        Ownership.of(table(relocation.properties(original, relocation::moved)), SPELLINGS);

    assertThat(copy.mayDelete(SPELLINGS.place("s3://c/hive/f"))).isTrue();
    assertThat(copy.mayDelete(SPELLINGS.place("s3://b/hive/f"))).isFalse();
  }

  @Test
  void moreTwinsNeverPartThoseThatWereEqual() {
    Spellings more = SPELLINGS.equating(Map.of("s3, oss", "s3a"), Map.of("x,y", "b"));
    assertThat(
            Stream.of("s3://b/f", "s3a://x/f", "s3n://y/f", "oss://b/f")
                .map(more::place)
                .distinct())
        .hasSize(1);
  }

  private static Ownership borrowing(String marker) {
    return Ownership.of(
        table(
            Map.of(
                "gc.enabled",
                "false",
                "write.data.path",
                "/hive/_own",
                "serac.borrowed-folders",
                marker)),
        SPELLINGS);
  }

  private static TableMetadata table(Map<String, String> properties) {
    return Proposal.of(new Update.SetProperties(properties))
        .applyTo(TableMetadata.blank("id", "s3://b/t"), 0);
  }
}
