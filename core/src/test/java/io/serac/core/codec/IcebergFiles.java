package io.serac.core.codec;

import io.serac.core.storage.LocalStorage;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/** Lets Iceberg keep a table in a local folder, with no Hadoop. */
final class IcebergFiles implements TableOperations {
  static final FileIO IO =
      new FileIO() {
        @Override
        public InputFile newInputFile(String path) {
          return org.apache.iceberg.Files.localInput(path);
        }

        @Override
        public OutputFile newOutputFile(String path) {
          return org.apache.iceberg.Files.localOutput(path);
        }

        @Override
        public void deleteFile(String path) {
          new LocalStorage().delete(path);
        }
      };

  private final Path folder;
  private TableMetadata current;

  private IcebergFiles(Path folder) {
    this.folder = folder;
  }

  static BaseTable create(Path folder, Schema schema, PartitionSpec spec, int formatVersion) {
    IcebergFiles files = new IcebergFiles(folder);
    Map<String, String> properties = Map.of("format-version", Integer.toString(formatVersion));
    files.commit(null, TableMetadata.newTableMetadata(schema, spec, folder.toString(), properties));
    return new BaseTable(files, "t");
  }

  static String metadataFileOf(BaseTable table) {
    return table.operations().current().metadataFileLocation();
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    String path = metadataFileLocation(UUID.randomUUID() + ".gz.metadata.json");
    TableMetadataParser.write(next, IO.newOutputFile(path));
    current = TableMetadataParser.read(IO, path);
  }

  @Override
  public FileIO io() {
    return IO;
  }

  @Override
  public String metadataFileLocation(String name) {
    return folder.resolve(name).toString();
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(folder.toString(), Map.of());
  }
}
