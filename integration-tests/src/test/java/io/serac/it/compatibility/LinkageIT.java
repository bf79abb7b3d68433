package io.serac.it.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.spark.SeracCatalog;
import java.io.File;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.tree.AbstractInsnNode;
import org.apache.xbean.asm9.tree.ClassNode;
import org.apache.xbean.asm9.tree.FieldInsnNode;
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode;
import org.apache.xbean.asm9.tree.MethodInsnNode;
import org.apache.xbean.asm9.tree.MethodNode;
import org.apache.xbean.asm9.tree.TypeInsnNode;
import org.junit.jupiter.api.Test;

/** The JVM links code only when it first runs. This links all of ours, to the Spark at hand. */
class LinkageIT {
  private static final ClassLoader LOADER = SeracCatalog.class.getClassLoader();

  private final List<String> faults = new ArrayList<>();

  private interface Link {
    void resolve() throws ReflectiveOperationException;
  }

  @Test
  void theSparkAtHandIsTheOneAskedFor() {
    assertThat(org.apache.spark.package$.MODULE$.SPARK_VERSION())
        .isEqualTo(System.getProperty("serac.spark"));
  }

  @Test
  void allThatTheJarUsesIsThereAndNoMethodIsLeftAbstract() throws Exception {
    File file =
        new File(SeracCatalog.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarFile jar = new JarFile(file)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("io/serac/(core|spark)/.*\\.class")) {
          ClassNode own = new ClassNode();
          new ClassReader(jar.getInputStream(entry)).accept(own, ClassReader.SKIP_DEBUG);
          attempt(own, () -> checkComplete(load(own.name)));
          for (MethodNode method : own.methods) {
            method.instructions.forEach(step -> attempt(own, () -> resolve(step)));
          }
        }
      }
    }
    assertThat(String.join("\n", faults.stream().distinct().toList())).isEmpty();
  }

  private void attempt(ClassNode own, Link link) {
    try {
      link.resolve();
    } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException e) {
      faults.add(own.name + ": " + e);
    }
  }

  /** Asking for its methods also has the JVM verify the class. */
  private static void checkComplete(Class<?> own) {
    if (Modifier.isAbstract(own.getModifiers())) {
      return;
    }
    // Two interfaces that each give a default leave the method as abstract as none does.
    Set<List<?>> seen = new HashSet<>();
    for (Method method : own.getMethods()) {
      MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      if (Modifier.isAbstract(method.getModifiers())
          || !seen.add(List.of(method.getName(), type))) {
        throw new AbstractMethodError(method.toString());
      }
    }
  }

  private static void resolve(AbstractInsnNode step) throws ReflectiveOperationException {
    boolean isStatic =
        List.of(Opcodes.INVOKESTATIC, Opcodes.GETSTATIC, Opcodes.PUTSTATIC)
            .contains(step.getOpcode());
    if (step instanceof TypeInsnNode type) {
      load(type.desc);
    } else if (step instanceof MethodInsnNode call && isSparks(call.owner)) {
      findMethod(load(call.owner), call.name, call.desc, isStatic, call.itf);
    } else if (step instanceof FieldInsnNode field && isSparks(field.owner)) {
      Class<?> owner = load(field.owner);
      Class<?> type = MethodType.fromMethodDescriptorString("()" + field.desc, LOADER).returnType();
      if (isStatic) {
        inside(owner).findStaticGetter(owner, field.name, type);
      } else {
        inside(owner).findGetter(owner, field.name, type);
      }
    } else if (step instanceof InvokeDynamicInsnNode lambda) {
      MethodType.fromMethodDescriptorString(lambda.desc, LOADER);
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle method
            && method.getTag() >= Opcodes.H_INVOKEVIRTUAL
            && isSparks(method.getOwner())) {
          findMethod(
              load(method.getOwner()),
              method.getName(),
              method.getDesc(),
              method.getTag() == Opcodes.H_INVOKESTATIC,
              method.isInterface());
        }
      }
    }
  }

  /** Ours count too, since they inherit from Spark's. So do the libraries that Spark ships. */
  private static boolean isSparks(String owner) {
    return !owner.matches("(\\[|javax?/|io/serac/(core|shaded)/).*");
  }

  private static void findMethod(
      Class<?> owner, String name, String descriptor, boolean isStatic, boolean ofInterface)
      throws ReflectiveOperationException {
    MethodType type = MethodType.fromMethodDescriptorString(descriptor, LOADER);
    if (owner.isInterface() != ofInterface) {
      throw new IncompatibleClassChangeError(owner + " was of the other kind");
    } else if (name.equals("<init>")) {
      inside(owner).findConstructor(owner, type);
    } else if (isStatic) {
      inside(owner).findStatic(owner, name, type);
    } else {
      inside(owner).findVirtual(owner, name, type);
    }
  }

  private static MethodHandles.Lookup inside(Class<?> owner) throws IllegalAccessException {
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, LOADER);
  }
}
