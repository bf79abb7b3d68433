package io.serac.core.erase;

import java.util.Set;

/**
 * Where one version of a table holds, or may hold, the values that are being erased.
 *
 * @param files the paths of data and delete files
 * @param manifests the paths of manifests with an entry, live or deleted, that may tell of them
 * @param snapshotIds the snapshots that list such a manifest
 */
record Traces(
    Set<String> files, Set<String> manifests, Set<Long> snapshotIds, FolderNames folders) {}
