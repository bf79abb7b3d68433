package io.serac.core.toy;

import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Opens a table in Apache Iceberg, for reading only. */
public final class IcebergView implements FileIO {
  private static final long serialVersionUID = 1L;

  private final transient Storage storage;

  private IcebergView(Storage storage) {
    this.storage = storage;
  }

  public static Table of(Storage storage, TableMetadata version) {
    return new BaseTable(new StaticTableOperations(version.file(), new IcebergView(storage)), "t");
  }

  @Override
  public InputFile newInputFile(String path) {
    return new InMemoryInputFile(path, storage.read(path, Storage.UNKNOWN_LENGTH));
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException(path);
  }

  @Override
  public void deleteFile(String path) {
    throw new UnsupportedOperationException(path);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
