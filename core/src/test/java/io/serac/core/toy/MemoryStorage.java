package io.serac.core.toy;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** An object store in memory, where a folder is only a prefix. It counts what is read. */
public final class MemoryStorage implements Storage {
  private final NavigableMap<String, byte[]> files = new TreeMap<>();
  private final List<String> opened = new ArrayList<>();
  private long changes;

  public enum Kind {
    MANIFEST_LIST,
    MANIFEST,
    OTHER;

    public static Kind of(String path) {
      if (!path.endsWith(".avro")) {
        return OTHER;
      }
      return path.contains("/snap-") ? MANIFEST_LIST : MANIFEST;
    }
  }

  /** How many files of each kind the action opens. */
  public Map<Kind, Long> readsDuring(Runnable action) {
    opened.clear();
    action.run();
    return opened.stream().collect(groupingBy(Kind::of, Collectors.counting()));
  }

  public Set<String> paths() {
    return new TreeSet<>(files.keySet());
  }

  /** Grows whenever a file is written or deleted. */
  public long changes() {
    return changes;
  }

  @Override
  public InputFile open(String path, long length) {
    opened.add(path);
    return InputFile.of(path, content(path));
  }

  private byte[] content(String path) {
    if (!files.containsKey(path)) {
      throw StorageErrors.failed("read", path, new NoSuchFileException(path));
    }
    return files.get(path);
  }

  @Override
  public OutputStream create(String path) {
    assertThat(publish(path, new byte[0])).as("the name %s is free", path).isTrue();
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        overwrite(path, toByteArray());
      }
    };
  }

  @Override
  public boolean publish(String path, byte[] content) {
    changes++;
    return files.putIfAbsent(path, content) == null;
  }

  @Override
  public void overwrite(String path, byte[] content) {
    changes++;
    files.put(path, content);
  }

  @Override
  public void move(String from, String to) {
    overwrite(to, content(from));
    delete(from);
  }

  @Override
  public boolean exists(String path) {
    return files.containsKey(path) || !below(path).isEmpty();
  }

  @Override
  public void delete(String path) {
    changes++;
    files.remove(path);
  }

  @Override
  public List<Listed> list(String folder) {
    Set<Listed> listed = new LinkedHashSet<>();
    for (Map.Entry<String, byte[]> file : below(folder).entrySet()) {
      String[] names = file.getKey().substring(folder.length() + 1).split("/", 2);
      boolean isFolder = names.length > 1;
      listed.add(new Listed(names[0], isFolder, isFolder ? 0 : file.getValue().length, 0));
    }
    return List.copyOf(listed);
  }

  @Override
  public void createFolder(String folder) {}

  @Override
  public boolean deleteFolder(String folder) {
    return below(folder).isEmpty();
  }

  private Map<String, byte[]> below(String folder) {
    return files.subMap(folder + "/", folder + (char) ('/' + 1));
  }
}
