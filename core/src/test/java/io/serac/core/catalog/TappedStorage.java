package io.serac.core.catalog;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.error.ErrorCode;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The local disk, with a record of the calls made and a way to step in around one of them. */
final class TappedStorage {
  final List<String> calls = Collections.synchronizedList(new ArrayList<>());
  private final Map<String, Function<Supplier<Object>, Object>> taps = new ConcurrentHashMap<>();
  private final Storage disk = new LocalStorage();

  final Storage storage =
      (Storage)
          Proxy.newProxyInstance(
              Storage.class.getClassLoader(),
              new Class<?>[] {Storage.class},
              (proxy, method, arguments) -> {
                calls.add(method.getName());
                Supplier<Object> call =
                    () -> {
                      try {
                        return method.invoke(disk, arguments);
                      } catch (InvocationTargetException e) {
                        throw (RuntimeException) e.getCause();
                      } catch (IllegalAccessException e) {
                        throw new AssertionError(e);
                      }
                    };
                return requireNonNullElse(taps.remove(method.getName()), Supplier<Object>::get)
                    .apply(call);
              });

  /** Runs {@code tap} in place of the next call of a method. It is given the real call. */
  void onNext(String method, Function<Supplier<Object>, Object> tap) {
    taps.put(method, tap);
  }

  void beforeNext(String method, Runnable action) {
    onNext(
        method,
        call -> {
          action.run();
          return call.get();
        });
  }

  void afterNext(String method, Runnable action) {
    onNext(
        method,
        call -> {
          Object result = call.get();
          action.run();
          return result;
        });
  }

  static void fail() {
    throw ErrorCode.STORAGE_FAILURE.error("The connection was lost.");
  }
}
