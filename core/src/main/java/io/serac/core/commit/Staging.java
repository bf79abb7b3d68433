package io.serac.core.commit;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names the metadata files of one commit, over all its attempts, and deletes those that end up
 * unused. Thread-safe.
 */
public final class Staging {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  private final Environment environment;
  private final UUID commitId;
  private final AtomicInteger sequence = new AtomicInteger();
  private final Set<String> created = ConcurrentHashMap.newKeySet();
  private final Set<String> used = ConcurrentHashMap.newKeySet();

  Staging(Environment environment) {
    this.environment = environment;
    this.commitId = environment.newUuid();
  }

  public Environment environment() {
    return environment;
  }

  /** A fresh path in {@code folder}. Its file is deleted afterwards unless it is {@link #use}d. */
  public String newPath(String folder, String prefix, String suffix) {
    String path = folder + "/" + prefix + commitId + "-" + sequence.getAndIncrement() + suffix;
    created.add(path);
    return path;
  }

  /** Records that the attempt being planned refers to this file. */
  public void use(String path) {
    used.add(path);
  }

  void beginAttempt() {
    used.clear();
  }

  void committed() {
    delete(Sets.difference(created, used));
  }

  void failed() {
    delete(created);
  }

  /** Deletes what it can. What is left is only an orphan, and no reason to fail a commit. */
  void delete(Collection<String> paths) {
    for (String path : paths) {
      try {
        environment.storage().delete(path);
      } catch (RuntimeException e) {
        LOG.warn("Could not delete the unused file {}", path, e);
      }
    }
  }
}
