package io.serac.core.codec;

import static io.serac.core.type.Type.Simple.BINARY;
import static io.serac.core.type.Type.Simple.BOOLEAN;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of manifests and manifest lists, in the order that they are written. Each has a letter
 * for each format version: R where it is required, O where optional, and - where not written.
 */
enum SpecField {
  STATUS(Owner.ENTRY, "RRR", 0, "status", INT),
  SNAPSHOT_ID(Owner.ENTRY, "ROO", 1, "snapshot_id", LONG),
  DATA_SEQUENCE(Owner.ENTRY, "-OO", 3, "sequence_number", LONG),
  FILE_SEQUENCE(Owner.ENTRY, "-OO", 4, "file_sequence_number", LONG),
  DATA_FILE(Owner.ENTRY, "RRR", 2, "data_file", Type.Struct.of()),

  CONTENT(Owner.FILE, "-RR", 134, "content", INT),
  PATH(Owner.FILE, "RRR", 100, "file_path", STRING),
  FORMAT(Owner.FILE, "RRR", 101, "file_format", STRING),
  PARTITION(Owner.FILE, "RRR", 102, "partition", Type.Struct.of()),
  RECORD_COUNT(Owner.FILE, "RRR", 103, "record_count", LONG),
  FILE_SIZE(Owner.FILE, "RRR", 104, "file_size_in_bytes", LONG),
  BLOCK_SIZE(Owner.FILE, "R--", 105, "block_size_in_bytes", LONG),
  FILE_ORDINAL(Owner.FILE, "---", 106, "file_ordinal", INT),
  SORT_COLUMNS(Owner.FILE, "---", 107, "sort_columns", new Type.ListOf(112, INT, true)),
  COLUMN_SIZES(Owner.FILE, "OOO", 108, "column_sizes", byColumn(117, LONG)),
  VALUE_COUNTS(Owner.FILE, "OOO", 109, "value_counts", byColumn(119, LONG)),
  NULL_COUNTS(Owner.FILE, "OOO", 110, "null_value_counts", byColumn(121, LONG)),
  NAN_COUNTS(Owner.FILE, "OOO", 137, "nan_value_counts", byColumn(138, LONG)),
  DISTINCT_COUNTS(Owner.FILE, "---", 111, "distinct_counts", byColumn(123, LONG)),
  LOWER_BOUNDS(Owner.FILE, "OOO", 125, "lower_bounds", byColumn(126, BINARY)),
  UPPER_BOUNDS(Owner.FILE, "OOO", 128, "upper_bounds", byColumn(129, BINARY)),
  FILE_KEY(Owner.FILE, "OOO", 131, "key_metadata", BINARY),
  SPLIT_OFFSETS(Owner.FILE, "OOO", 132, "split_offsets", new Type.ListOf(133, LONG, true)),
  EQUALITY_IDS(Owner.FILE, "-OO", 135, "equality_ids", new Type.ListOf(136, INT, true)),
  SORT_ORDER_ID(Owner.FILE, "OOO", 140, "sort_order_id", INT),
  FILE_SPEC_ID(Owner.FILE, "---", 141, "spec_id", INT),
  FILE_ROW_ID(Owner.FILE, "--O", 142, "first_row_id", LONG),
  REFERENCED_FILE(Owner.FILE, "-OO", 143, "referenced_data_file", STRING),
  VECTOR_OFFSET(Owner.FILE, "--O", 144, "content_offset", LONG),
  VECTOR_LENGTH(Owner.FILE, "--O", 145, "content_size_in_bytes", LONG),

  MANIFEST_PATH(Owner.MANIFEST, "RRR", 500, "manifest_path", STRING),
  MANIFEST_LENGTH(Owner.MANIFEST, "RRR", 501, "manifest_length", LONG),
  SPEC_ID(Owner.MANIFEST, "RRR", 502, "partition_spec_id", INT),
  MANIFEST_CONTENT(Owner.MANIFEST, "-RR", 517, "content", INT),
  SEQUENCE(Owner.MANIFEST, "-RR", 515, "sequence_number", LONG),
  MIN_SEQUENCE(Owner.MANIFEST, "-RR", 516, "min_sequence_number", LONG),
  ADDED_SNAPSHOT_ID(Owner.MANIFEST, "RRR", 503, "added_snapshot_id", LONG),
  ADDED_FILES(Owner.MANIFEST, "ORR", 504, "added_files_count", INT),
  EXISTING_FILES(Owner.MANIFEST, "ORR", 505, "existing_files_count", INT),
  DELETED_FILES(Owner.MANIFEST, "ORR", 506, "deleted_files_count", INT),
  ADDED_ROWS(Owner.MANIFEST, "ORR", 512, "added_rows_count", LONG),
  EXISTING_ROWS(Owner.MANIFEST, "ORR", 513, "existing_rows_count", LONG),
  DELETED_ROWS(Owner.MANIFEST, "ORR", 514, "deleted_rows_count", LONG),
  SUMMARIES(Owner.MANIFEST, "OOO", 507, "partitions", new Type.ListOf(508, Type.Struct.of(), true)),
  MANIFEST_KEY(Owner.MANIFEST, "OOO", 519, "key_metadata", BINARY),
  MANIFEST_ROW_ID(Owner.MANIFEST, "--O", 520, "first_row_id", LONG),

  CONTAINS_NULL(Owner.SUMMARY, "RRR", 509, "contains_null", BOOLEAN),
  CONTAINS_NAN(Owner.SUMMARY, "OOO", 518, "contains_nan", BOOLEAN),
  LOWER_BOUND(Owner.SUMMARY, "OOO", 510, "lower_bound", BINARY),
  UPPER_BOUND(Owner.SUMMARY, "OOO", 511, "upper_bound", BINARY),

  /** Any field that the spec does not define. */
  OTHER(Owner.NONE, "---", -1, "", Type.Simple.UNKNOWN);

  /** The record that a field lies in. */
  enum Owner {
    ENTRY,
    FILE,
    MANIFEST,
    SUMMARY,
    NONE;

    List<SpecField> written(int formatVersion) {
      return fields().filter(field -> field.use.charAt(formatVersion - 1) != '-').toList();
    }

    /** Finds a field by its id, or by its name in a file that has no ids. */
    SpecField find(@Nullable Integer id, String name) {
      return fields()
          .filter(field -> id == null ? field.label.equals(name) : field.id == id)
          .findAny()
          .orElse(OTHER);
    }

    Stream<SpecField> fields() {
      return Stream.of(SpecField.values()).filter(field -> field.owner == this);
    }
  }

  private final Owner owner;
  private final String use;
  private final int id;
  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // every Type is immutable
  private final Type type;

  SpecField(Owner owner, String use, int id, String label, Type type) {
    this.owner = owner;
    this.use = use;
    this.id = id;
    this.label = label;
    this.type = type;
  }

  private static Type byColumn(int keyId, Type value) {
    return new Type.MapOf(keyId, INT, keyId + 1, value, true);
  }

  /** The record that this field holds, or holds a list of. */
  Owner inside() {
    return switch (this) {
      case DATA_FILE -> Owner.FILE;
      case SUMMARIES -> Owner.SUMMARY;
      default -> Owner.NONE;
    };
  }

  /**
   * Whether no file can do without it. Early format 1 left out the snapshot that added a manifest.
   */
  boolean isEssential() {
    return use.equals("RRR") && this != ADDED_SNAPSHOT_ID && this != PARTITION;
  }

  /** The declaration of the field, in which any struct is still empty. */
  Field declared(int formatVersion) {
    return new Field(id, label, type, use.charAt(formatVersion - 1) == 'R');
  }

  @Override
  public String toString() {
    return label;
  }
}
