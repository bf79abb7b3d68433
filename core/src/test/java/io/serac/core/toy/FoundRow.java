package io.serac.core.toy;

import io.serac.core.scan.PlannedFile;
import org.jspecify.annotations.Nullable;

/** A row as a scan returns it, with its metadata columns. */
public record FoundRow(ToyRow row, @Nullable Long rowId, PlannedFile file, int position) {}
