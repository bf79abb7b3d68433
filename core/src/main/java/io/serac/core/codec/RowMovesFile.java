package io.serac.core.codec;

import io.serac.core.error.SeracException;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.RowMoves;
import io.serac.core.metadata.RowMoves.Input;
import io.serac.core.metadata.RowMoves.Output;
import io.serac.core.metadata.Snapshot;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serac's own file of a compaction's {@link RowMoves}: gzip, for its checksum, around a format
 * version and the groups. It is only a short cut, so one that cannot be read counts as absent.
 */
public final class RowMovesFile {
  private static final Logger LOG = LoggerFactory.getLogger(RowMovesFile.class);
  private static final int VERSION = 1;

  private RowMovesFile() {}

  public static void write(Storage storage, String path, List<RowMoves> groups) {
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new GZIPOutputStream(storage.create(path))))) {
      out.writeInt(VERSION);
      out.writeInt(groups.size());
      for (RowMoves group : groups) {
        out.writeInt(group.inputs().size());
        for (Input input : group.inputs()) {
          out.writeUTF(input.path());
          out.writeLong(input.rowCount());
          input.dropped().writeTo(out);
        }
        out.writeInt(group.outputs().size());
        for (Output output : group.outputs()) {
          out.writeUTF(output.path());
          out.writeLong(output.rowCount());
        }
      }
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  /** The moves of a snapshot; none if it recorded none, or they are lost or of a later version. */
  public static List<RowMoves> read(Storage storage, Snapshot snapshot) {
    String path = snapshot.summary().get(RowMoves.SUMMARY_KEY);
    if (path == null) {
      return List.of();
    }
    try {
      byte[] plain = Gzip.expand(path, storage.read(path, Storage.UNKNOWN_LENGTH));
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(plain));
      List<RowMoves> groups = new ArrayList<>();
      for (int left = in.readInt() == VERSION ? in.readInt() : 0; left > 0; left--) {
        groups.add(readGroup(in));
      }
      return groups;
    } catch (IOException | SeracException | IllegalArgumentException e) {
      LOG.warn("Cannot read the row moves of snapshot {}", snapshot.id(), e);
      return List.of();
    }
  }

  private static RowMoves readGroup(DataInputStream in) throws IOException {
    List<Input> inputs = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      inputs.add(new Input(in.readUTF(), in.readLong(), Positions.readFrom(in)));
    }
    List<Output> outputs = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      outputs.add(new Output(in.readUTF(), in.readLong()));
    }
    return new RowMoves(inputs, outputs);
  }
}
