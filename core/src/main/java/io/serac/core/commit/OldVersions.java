package io.serac.core.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.Storage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the metadata files that leave the metadata log, if the table asks for it. None goes while
 * an earlier one is left: a slow writer that found its base still there would take the freed name
 * after it, and its commit would be lost.
 */
record OldVersions(Storage storage) {
  private static final Logger LOG = LoggerFactory.getLogger(OldVersions.class);

  static List<String> leavingLog(TableMetadata base, TableMetadata next) {
    if (!TableProperties.DELETE_OLD_METADATA.validOrDefault(next.properties())) {
      return List.of();
    }
    Set<String> kept = Set.copyOf(next.earlierFiles());
    return base.earlierFiles().stream().filter(file -> !kept.contains(file)).toList();
  }

  /** Deletes files, given oldest first, after those that slower or failed writers have left. */
  void delete(List<String> files) {
    if (files.isEmpty()) {
      return;
    }
    try {
      Iterables.concat(leftBefore(files.get(0)), files).forEach(storage::delete);
    } catch (RuntimeException e) {
      LOG.warn("Could not delete {}; a later commit will", files, e);
    }
  }

  private List<String> leftBefore(String first) {
    Set<String> newestFirst = new LinkedHashSet<>();
    for (String oldest = first; storage.fileExists(oldest); ) {
      List<String> log = MetadataJson.read(storage, oldest).earlierFiles();
      List<String> left = Lists.reverse(log).stream().takeWhile(storage::fileExists).toList();
      if (!newestFirst.addAll(left) || left.size() < log.size()) {
        break;
      }
      oldest = log.get(0);
    }
    return ImmutableList.copyOf(newestFirst).reverse();
  }
}
