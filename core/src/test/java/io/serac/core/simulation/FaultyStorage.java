package io.serac.core.simulation;

import io.serac.core.error.SeracException;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.toy.MemoryStorage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement's connection to storage. Before each call others may run, and any call may fail.
 */
final class FaultyStorage implements Storage {
  /** An error, so that the dying process cleans nothing up. */
  static final class Crash extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final World world;
  private final MemoryStorage store;
  private final Execution execution;
  private @Nullable Fault lasting;

  FaultyStorage(World world, Execution execution) {
    this.world = world;
    this.store = world.storage();
    this.execution = execution;
  }

  private <T> T call(String verb, String path, Supplier<T> effect) {
    world.scheduler().pause();
    Fault fault = lasting != null ? lasting : world.nextFault(verb.equals("publish")).orElse(null);
    Supplier<T> step = () -> world.step(execution, verb + " " + path, effect);
    if (fault == null) {
      return step.get();
    }
    execution.faulted = true;
    world.log(execution, fault + " of " + verb + " " + path);
    switch (fault) {
      case CRASH -> {
        lasting = Fault.CRASH;
        throw new Crash();
      }
      case REPEAT -> {
        step.get();
        return step.get();
      }
      case OUTAGE -> {
        lasting = Fault.FAILURE;
        step.get();
      }
      case LOST_REPLY -> step.get();
      case LATE_ARRIVAL -> world.scheduler().spawn(() -> arrive(step));
      case FAILURE -> {}
    }
    throw StorageErrors.failed(verb, path, new IOException("simulated " + fault));
  }

  private void arrive(Supplier<?> step) {
    try {
      step.get();
    } catch (SeracException e) {
      world.log(execution, "nobody hears of " + e.code());
    }
  }

  private void run(String verb, String path, Runnable effect) {
    call(
        verb,
        path,
        () -> {
          effect.run();
          return path;
        });
  }

  @Override
  public InputFile open(String path, long length) {
    return call("open", path, () -> store.open(path, length));
  }

  @Override
  public OutputStream create(String path) {
    run("create", path, () -> store.publish(path, new byte[0]));
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        run("close", path, () -> store.overwrite(path, toByteArray()));
      }
    };
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return call("publish", path, () -> store.publish(path, content));
  }

  @Override
  public void overwrite(String path, byte[] content) {
    run("overwrite", path, () -> store.overwrite(path, content));
  }

  @Override
  public void move(String from, String to) {
    run("move", from, () -> store.move(from, to));
  }

  @Override
  public boolean exists(String path) {
    return call("look for", path, () -> store.exists(path));
  }

  @Override
  public void delete(String path) {
    run("delete", path, () -> store.delete(path));
  }

  @Override
  public List<Listed> list(String folder) {
    return call("list", folder, () -> store.list(folder));
  }

  @Override
  public void createFolder(String folder) {
    run("create", folder, () -> store.createFolder(folder));
  }

  @Override
  public boolean deleteFolder(String folder) {
    return call("delete", folder, () -> store.deleteFolder(folder));
  }
}
