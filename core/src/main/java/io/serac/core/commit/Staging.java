package io.serac.core.commit;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import io.serac.core.metadata.DataPaths;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Names the metadata files of one commit, over all its attempts, and deletes those that end up
 * unused. Thread-safe.
 */
public final class Staging {

  private final Environment environment;
  private final UUID commitId;
  private final AtomicInteger sequence = new AtomicInteger();
  private final Set<String> created = ConcurrentHashMap.newKeySet();
  private final Set<String> used = ConcurrentHashMap.newKeySet();
  private final Map<Object, Supplier<?>> results = new ConcurrentHashMap<>();

  Staging(Environment environment) {
    this.environment = environment;
    this.commitId = environment.newUuid();
  }

  public Environment environment() {
    return environment;
  }

  /** A fresh path in {@code folder}. Its file is deleted afterwards unless it is {@link #use}d. */
  public String newPath(String folder, String prefix, String suffix) {
    return track(folder + "/" + prefix + newName(suffix));
  }

  /** As above, for a file that belongs among the table's data. */
  public String newPath(DataPaths paths, String suffix) {
    return track(paths.pathOf("", newName(suffix)));
  }

  private String newName(String suffix) {
    return commitId + "-" + sequence.getAndIncrement() + suffix;
  }

  /** Has a file deleted afterwards unless it is {@link #use}d. */
  String track(String path) {
    created.add(path);
    return path;
  }

  /** Records that the attempt being planned refers to this file. */
  public void use(String path) {
    used.add(path);
  }

  /** Does some work once for all attempts. Equal keys must mean equal results of one type. */
  @SuppressWarnings("unchecked")
  public <T> T once(Object key, Supplier<T> work) {
    return (T) results.computeIfAbsent(key, absent -> Suppliers.memoize(work::get)).get();
  }

  void beginAttempt() {
    used.clear();
  }

  void committed() {
    environment.storage().discard(Sets.difference(created, used));
  }

  void failed() {
    environment.storage().discard(created);
  }
}
