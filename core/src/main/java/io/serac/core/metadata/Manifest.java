package io.serac.core.metadata;

import io.serac.core.filter.ValueRange;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A manifest, as a manifest list describes it. One that was just written has {@link
 * ManifestEntry#INHERITED} as its sequence number, and as its minimum if no live entry has its own.
 *
 * @param counts null if a format 1 writer left them out
 * @param partitions a summary for each field of the spec, or none at all if unknown
 */
public record Manifest(
    String path,
    long length,
    int specId,
    boolean holdsDeletes,
    long sequenceNumber,
    long minSequenceNumber,
    long addedSnapshotId,
    @Nullable Counts counts,
    List<FieldSummary> partitions,
    @Nullable Long firstRowId,
    @Nullable Bytes keyMetadata,
    List<ContentFile.UnknownField> unknownFields)
    implements Serializable {
  private static final int BYTES_PER_ENTRY = 100;

  public record Counts(
      int addedFiles,
      int existingFiles,
      int deletedFiles,
      long addedRows,
      long existingRows,
      long deletedRows)
      implements Serializable {

    public static Counts of(List<ManifestEntry> entries) {
      Map<ManifestEntry.Status, LongSummaryStatistics> rows =
          new EnumMap<>(ManifestEntry.Status.class);
      Function<ManifestEntry.Status, LongSummaryStatistics> of =
          status -> rows.computeIfAbsent(status, absent -> new LongSummaryStatistics());
      entries.forEach(entry -> of.apply(entry.status()).accept(entry.file().recordCount()));
      LongSummaryStatistics added = of.apply(ManifestEntry.Status.ADDED);
      LongSummaryStatistics existing = of.apply(ManifestEntry.Status.EXISTING);
      LongSummaryStatistics deleted = of.apply(ManifestEntry.Status.DELETED);
      return new Counts(
          (int) added.getCount(),
          (int) existing.getCount(),
          (int) deleted.getCount(),
          added.getSum(),
          existing.getSum(),
          deleted.getSum());
    }
  }

  /** The values of one partition field in all of a manifest's entries. */
  public record FieldSummary(
      boolean containsNull,
      @Nullable Boolean containsNaN,
      @Nullable Bytes lower,
      @Nullable Bytes upper)
      implements Serializable {

    public ValueRange range(Type type) {
      boolean mayHaveNaN = type.isFloatingPoint() && !Boolean.FALSE.equals(containsNaN);
      // No bounds should mean no ordinary values, but a summary of nothing at all is a gap.
      boolean mayHaveOrdinary = lower != null || upper != null || !(containsNull || mayHaveNaN);
      return ValueRange.stored(type, lower, upper, mayHaveOrdinary, containsNull, mayHaveNaN);
    }
  }

  public boolean mayHaveLiveFiles() {
    return counts == null || counts.addedFiles() + counts.existingFiles() > 0;
  }

  /** How many live files it lists, or a guess where format 1 left the counts out. */
  public long liveFiles() {
    return counts == null
        ? 1 + length / BYTES_PER_ENTRY
        : (long) counts.addedFiles() + counts.existingFiles();
  }

  /** Whether its summaries, of this type, leave room for a file of one of the partitions. */
  public boolean mayHoldAny(Collection<Partition> wanted, Type.Struct type) {
    List<ValueRange> ranges =
        IntStream.range(0, partitions.size() == type.fields().size() ? partitions.size() : 0)
            .mapToObj(i -> partitions.get(i).range(type.fields().get(i).type()))
            .toList();
    return wanted.stream()
        .filter(partition -> partition.specId() == specId)
        .anyMatch(
            partition ->
                IntStream.range(0, ranges.size())
                    .allMatch(i -> ranges.get(i).admits(partition.values().get(i))));
  }

  /** This manifest, written before its snapshot had an id, as that snapshot lists it. */
  public Manifest addedBy(long snapshotId) {
    return new Manifest(
        path,
        length,
        specId,
        holdsDeletes,
        sequenceNumber,
        minSequenceNumber,
        snapshotId,
        counts,
        partitions,
        firstRowId,
        keyMetadata,
        unknownFields);
  }

  /** This manifest as a snapshot of the given sequence number lists it. */
  public Manifest committed(long commitSequence, Counts knownCounts, @Nullable Long rowId) {
    return new Manifest(
        path,
        length,
        specId,
        holdsDeletes,
        sequenceNumber == ManifestEntry.INHERITED ? commitSequence : sequenceNumber,
        minSequenceNumber == ManifestEntry.INHERITED ? commitSequence : minSequenceNumber,
        addedSnapshotId,
        knownCounts,
        partitions,
        rowId,
        keyMetadata,
        unknownFields);
  }
}
