package dev.pgbell;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String ROOT = "dev.pgbell";

  /** From the top. Packages that share an inner list are one layer, and may use each other. */
  private static final List<List<List<String>>> ROWS =
      List.of(
          List.of(List.of(".cli..", ".web..")),
          List.of(List.of("")),
          List.of(
              List.of(".capture.."),
              List.of(".maintain.."),
              List.of(".deliver.."),
              List.of(".report..")),
          List.of(List.of(".sink.."), List.of(".transform..")),
          List.of(List.of(".document..")),
          List.of(List.of(".store..")),
          List.of(List.of(".plan..")),
          List.of(List.of(".postgres..")),
          List.of(List.of(".config..")),
          List.of(List.of(".spi.."), List.of(".support..")));

  @Test
  void aPackageImportsOnlyFromTheRowsBelowIt() {
    LayeredArchitecture rule =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .withOptionalLayers(true)
            .ensureAllClassesAreContainedInArchitecture();
    List<String> above = new ArrayList<>();
    for (List<List<String>> row : ROWS) {
      String[] allowed = above.toArray(String[]::new);
      for (List<String> layer : row) {
        String[] packages = layer.stream().map(suffix -> ROOT + suffix).toArray(String[]::new);
        String name = String.join(" and ", packages);
        rule = rule.layer(name).definedBy(packages);
        rule =
            allowed.length == 0
                ? rule.whereLayer(name).mayNotBeAccessedByAnyLayer()
                : rule.whereLayer(name).mayOnlyBeAccessedByLayers(allowed);
        above.add(name);
      }
    }
    rule.check(
        new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT));
  }
}
