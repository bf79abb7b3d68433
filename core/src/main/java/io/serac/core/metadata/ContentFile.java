package io.serac.core.metadata;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.filter.ValueRange;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file, a delete file or a deletion vector, as a manifest describes it.
 *
 * @param stats by field id; a scan keeps only those that it asked for
 * @param firstRowId a data file's, from format 3 on, once it is committed
 * @param deletes what a delete file applies to; {@link Deletes#NONE} for a data file
 * @param unknownFields what another writer recorded beyond the spec, kept when we copy its entry
 */
public record ContentFile(
    Content content,
    String path,
    Format format,
    Partition partition,
    long recordCount,
    long sizeInBytes,
    Map<Integer, ColumnStats> stats,
    List<Long> splitOffsets,
    @Nullable Integer sortOrderId,
    @Nullable Long firstRowId,
    Deletes deletes,
    @Nullable Bytes keyMetadata,
    List<UnknownField> unknownFields)
    implements FileFacts, Serializable {

  /** In the order of their codes in the spec. */
  public enum Content {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES
  }

  public enum Format {
    PARQUET,
    ORC,
    AVRO,
    PUFFIN;

    /** What the name of a new file ends in. */
    public String extension() {
      return "." + name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The part of an entry that only delete files have.
   *
   * @param referencedDataFile the one data file whose rows it deletes, if the writer said so
   * @param vectorOffset with {@code vectorLength}, where a deletion vector lies in its Puffin file
   */
  public record Deletes(
      List<Integer> equalityIds,
      @Nullable String referencedDataFile,
      @Nullable Long vectorOffset,
      @Nullable Long vectorLength)
      implements Serializable {
    public static final Deletes NONE = new Deletes(List.of(), null, null, null);
  }

  /** A field's Avro declaration, as JSON, and its encoded value. */
  public record UnknownField(String declaration, Bytes value, boolean ofEntry)
      implements Serializable {}

  /** Tells files apart. Several deletion vectors can share one path. */
  public record Key(String path, @Nullable Long vectorOffset) implements Serializable {}

  /** A file that was just written. */
  public static ContentFile written(
      Content content,
      String path,
      Format format,
      Partition partition,
      long recordCount,
      long sizeInBytes,
      Map<Integer, ColumnStats> stats,
      List<Long> splitOffsets,
      @Nullable Integer sortOrderId,
      Deletes deletes) {
    return new ContentFile(
        content,
        path,
        format,
        partition,
        recordCount,
        sizeInBytes,
        stats,
        splitOffsets,
        sortOrderId,
        null,
        deletes,
        null,
        List.of());
  }

  public Key key() {
    return new Key(path, deletes.vectorOffset());
  }

  public boolean isData() {
    return content == Content.DATA;
  }

  public boolean isVector() {
    return format == Format.PUFFIN;
  }

  /** The bytes that belong to this entry: for a deletion vector, only its part of the file. */
  public long contentSize() {
    return requireNonNullElse(deletes.vectorLength(), sizeInBytes);
  }

  @Override
  public ValueRange range(int fieldId, Type type) {
    ColumnStats column = stats.get(fieldId);
    return column == null ? ValueRange.unknown(type) : column.range(type, recordCount);
  }

  public ContentFile withPartition(Partition other) {
    return with(other, stats, firstRowId);
  }

  /** This file as a commit adds it, which gives its rows new ids. */
  public ContentFile withoutRowIds() {
    return with(partition, stats, null);
  }

  public ContentFile withStats(Map<Integer, ColumnStats> others) {
    return with(partition, others, firstRowId);
  }

  private ContentFile with(
      Partition newPartition, Map<Integer, ColumnStats> newStats, @Nullable Long newRowId) {
    return new ContentFile(
        content,
        path,
        format,
        newPartition,
        recordCount,
        sizeInBytes,
        newStats,
        splitOffsets,
        sortOrderId,
        newRowId,
        deletes,
        keyMetadata,
        unknownFields);
  }
}
