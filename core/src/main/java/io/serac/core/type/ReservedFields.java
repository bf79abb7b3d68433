package io.serac.core.type;

import io.serac.core.type.Type.Simple;

/** The fields whose ids the spec reserves: metadata columns, and those of position delete files. */
public final class ReservedFields {
  public static final Field FILE = Field.required(2147483646, "_file", Simple.STRING);
  public static final Field POSITION = Field.required(2147483645, "_pos", Simple.LONG);
  public static final Field DELETED = Field.required(2147483644, "_deleted", Simple.BOOLEAN);
  public static final Field SPEC_ID = Field.required(2147483643, "_spec_id", Simple.INT);
  public static final int PARTITION_ID = 2147483642;
  public static final String PARTITION_NAME = "_partition";
  public static final Field ROW_ID = Field.optional(2147483540, "_row_id", Simple.LONG);
  public static final Field LAST_UPDATED =
      Field.optional(2147483539, "_last_updated_sequence_number", Simple.LONG);

  public static final Field DELETED_PATH = Field.required(2147483546, "file_path", Simple.STRING);
  public static final Field DELETED_POSITION = Field.required(2147483545, "pos", Simple.LONG);

  private ReservedFields() {}

  public static boolean isReserved(int fieldId) {
    return fieldId > Integer.MAX_VALUE - 200;
  }
}
