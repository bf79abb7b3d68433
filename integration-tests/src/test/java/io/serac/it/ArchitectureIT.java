package io.serac.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.serac.spark.SeracCatalog;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of modules and packages, checked on the jar that users get. */
class ArchitectureIT {
  /** Every package, module by module. Each may use only those before it, so there is no cycle. */
  private static final List<String> ORDER =
      List.of(
          "io.serac.core.error",
          "io.serac.core.option",
          "io.serac.core.storage",
          "io.serac.core.type",
          "io.serac.core.transform",
          "io.serac.core.filter",
          "io.serac.core.metadata",
          "io.serac.core.view",
          "io.serac.core.codec",
          "io.serac.core.catalog",
          "io.serac.core.catalog.jdbc",
          "io.serac.core.catalog.rest",
          "io.serac.core.scan",
          "io.serac.core.commit",
          "io.serac.core.keyed",
          "io.serac.core.audit",
          "io.serac.core.define",
          "io.serac.core.feed",
          "io.serac.core.maintenance",
          "io.serac.core.compaction",
          "io.serac.core.migration",
          "io.serac.core.verify",
          "io.serac.core.erase",
          "io.serac.core.upkeep",
          // connector
          "io.serac.spark.compat",
          "io.serac.spark.convert",
          "io.serac.spark.storage",
          "io.serac.spark.vector",
          "io.serac.spark.stored",
          "io.serac.spark.parquet.read.decode",
          "io.serac.spark.parquet.read.file",
          "io.serac.spark.parquet.read.column",
          "io.serac.spark.parquet.read.assemble",
          "io.serac.spark.parquet.read.filter",
          "io.serac.spark.parquet.read",
          "io.serac.spark.parquet.write",
          "io.serac.spark.orc",
          "io.serac.spark.avro",
          "io.serac.spark.format",
          "io.serac.spark.function",
          "io.serac.spark.source",
          "io.serac.spark.read",
          "io.serac.spark.write",
          "io.serac.spark.rowlevel",
          "io.serac.spark.maintenance",
          "io.serac.spark.compaction",
          "io.serac.spark.verify",
          "io.serac.spark.erase",
          "io.serac.spark.upkeep",
          "io.serac.spark.upsert",
          "io.serac.spark.sink",
          "io.serac.spark.inspect",
          "io.serac.spark.feed",
          "io.serac.spark.table",
          "io.serac.spark.hive",
          "io.serac.spark.catalog",
          "io.serac.spark.call",
          "io.serac.spark",
          "iceberg",
          // sql-extensions
          "io.serac.spark.extensions.grammar",
          "io.serac.spark.extensions.statement",
          "io.serac.spark.extensions",
          // procedures
          "io.serac.spark.migration",
          "io.serac.spark.procedures");

  private static final URL JAR =
      SeracCatalog.class.getProtectionDomain().getCodeSource().getLocation();
  private static JavaClasses own;

  @BeforeAll
  static void importOwnClasses() throws IOException, URISyntaxException {
    try (JarFile jar = openJar()) {
      own =
          new ClassFileImporter()
              .withImportOption(file -> !file.contains("/io/serac/shaded/"))
              .importJar(jar);
    }
  }

  @Test
  void everyPackageHasAPlaceInTheOrder() {
    assertThat(own.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(ORDER);
  }

  @Test
  void packagesUseOnlyEarlierOnes() {
    assertThat(
            own.stream()
                .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                .filter(
                    use ->
                        ORDER.indexOf(use.getTargetClass().getPackageName())
                            > ORDER.indexOf(use.getOriginClass().getPackageName())))
        .isEmpty();
  }

  @Test
  void coreKnowsNothingOfSparkScalaOrHadoop() {
    noClasses()
        .that()
        .resideInAPackage("io.serac.core..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..", "org.apache.hadoop..")
        .check(own);
  }

  /** So neither Iceberg nor Delta Lake, and no library that ought to have been relocated. */
  @Test
  void onlyTheJarAndWhatSparkShipsAreUsed() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..",
            "io.serac..",
            "iceberg",
            "org.apache.spark..",
            "scala..",
            "org.apache.hadoop..",
            "org.apache.datasketches..",
            "org.apache.thrift..",
            "org.apache.orc..",
            "org.apache.commons.compress..",
            "javax.net.ssl",
            "software.amazon.awssdk..", // from hadoop-aws, and loaded only for SigV4
            "org.slf4j..",
            // These two are only annotations, which need not be there when the jar runs.
            "org.jspecify..",
            "com.google.auto.service..",
            "com.github.luben.zstd..",
            "org.xerial.snappy..",
            "net.jpountz..")
        .check(own);
  }

  @Test
  void extensionsDefineNoPlanNodesOrExpressions() {
    noClasses().should().beAssignableTo("org.apache.spark.sql.catalyst.trees.TreeNode").check(own);
  }

  @Test
  void theJarHoldsNothingThatCouldClashOnAClassPath() throws IOException, URISyntaxException {
    try (JarFile jar = openJar()) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();
      assertThat(files).anyMatch(name -> name.startsWith("io/serac/shaded/"));
      assertThat(files)
          .filteredOn(name -> !name.startsWith("io/serac/"))
          .allMatch(
              name ->
                  name.matches(
                      "iceberg/(DefaultSource|package-info)\\.class|META-INF/.*(?<!\\.class)"));
      assertThat(files)
          .filteredOn(
              name ->
                  name.matches(
                      "io/serac/shaded/(org/apache/(iceberg|spark|hadoop|hive)|io/delta|scala|software/amazon)/.*"))
          .isEmpty();
    }
  }

  @Test
  void theJarIsSmallAndNamesItsVersion() throws IOException, URISyntaxException {
    try (JarFile jar = openJar()) {
      Path file = Path.of(jar.getName());
      assertThat(Files.size(file)).isLessThan(24_000_000);
      String version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
      assertThat(file).hasFileName("serac-spark-runtime_2.13-" + version + ".jar");
    }
  }

  /** The list gives each library's package, so that a new library cannot slip in without a line. */
  @Test
  void everyBundledLibraryIsListedWithItsLicence() throws IOException, URISyntaxException {
    try (JarFile jar = openJar()) {
      byte[] list = jar.getInputStream(jar.getEntry("META-INF/THIRD-PARTY")).readAllBytes();
      List<String> words = List.of(new String(list, StandardCharsets.UTF_8).split("[,\\s]+"));
      List<String> files = jar.stream().map(JarEntry::getName).toList();
      assertThat(words).filteredOn(word -> word.startsWith("META-INF/")).isSubsetOf(files);
      assertThat(files)
          .filteredOn(file -> file.startsWith("io/serac/shaded/") && file.endsWith(".class"))
          .allMatch(
              file ->
                  words.stream()
                      .anyMatch(word -> file.startsWith("io/serac/shaded/" + word + "/")));
    }
  }

  private static JarFile openJar() throws IOException, URISyntaxException {
    return new JarFile(Path.of(JAR.toURI()).toFile());
  }
}
