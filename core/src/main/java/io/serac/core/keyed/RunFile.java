package io.serac.core.keyed;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.serac.core.codec.Gzip;
import io.serac.core.error.SeracException;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file that makes a run part of the index. It is gzip, for its checksum, around a format
 * version and what this record holds.
 *
 * @param encoding how the keys were hashed
 * @param sequenceNumber the table's last, when the run's data files were live
 */
record RunFile(String path, String encoding, long sequenceNumber, Run run) {
  static final String SUFFIX = ".run";

  private static final Logger LOG = LoggerFactory.getLogger(RunFile.class);
  private static final int VERSION = 1;
  private static final Cache<String, RunFile> KNOWN =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(200_000)
          .<String, RunFile>weigher(
              (path, file) -> file.run.files().size() + file.run.shards().size())
          .build();

  void write(Storage storage) {
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new GZIPOutputStream(storage.create(path))))) {
      out.writeInt(VERSION);
      out.writeUTF(encoding);
      out.writeLong(sequenceNumber);
      out.writeInt(run.files().size());
      for (Run.Covered file : run.files()) {
        out.writeUTF(file.path());
        out.writeLong(file.sizeInBytes());
        out.writeLong(file.rows());
      }
      out.writeInt(run.shards().size());
      for (ShardFile shard : run.shardFiles()) {
        out.writeUTF(shard.path().substring(shard.path().lastIndexOf('/') + 1));
        out.writeLong(shard.size());
      }
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  /** Empty if it is gone, damaged, still being written or of a later version. */
  static Optional<RunFile> read(Storage storage, String folder, Storage.Listed file) {
    String path = folder + "/" + file.name();
    return Optional.ofNullable(
        KNOWN.get(
            path,
            absent -> {
              try {
                byte[] plain = Gzip.expand(path, storage.read(path, file.length()));
                DataInput in = new DataInputStream(new ByteArrayInputStream(plain));
                return in.readInt() == VERSION ? decode(folder, path, in) : null;
              } catch (IOException | SeracException e) {
                LOG.info("The record index does without {}: {}", path, e.toString());
                return null;
              }
            }));
  }

  private static RunFile decode(String folder, String path, DataInput in) throws IOException {
    String encoding = in.readUTF();
    long sequenceNumber = in.readLong();
    List<Run.Covered> files = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      files.add(new Run.Covered(in.readUTF(), in.readLong(), in.readLong()));
    }
    List<Shard> shards = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      shards.add(new ShardFile(folder + "/" + in.readUTF(), in.readLong()));
    }
    return new RunFile(path, encoding, sequenceNumber, new Run(files, shards));
  }

  /** Its own path first, so that a run leaves the index before its shards go. */
  List<String> paths() {
    return Stream.concat(Stream.of(path), run.shardFiles().stream().map(ShardFile::path)).toList();
  }
}
