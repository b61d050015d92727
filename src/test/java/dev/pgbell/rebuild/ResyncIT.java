package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.gateway.VersionSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResyncIT extends RebuildScenario {
  ResyncIT() {
    sandbox.useGrantedRole();
  }

  @ParameterizedTest
  @EnumSource
  void eachFormMendsWhatItNamesAndNothingElse(VersionSource source) {
    load(COLUMNS, source.setting());
    db.execute("UPDATE product SET price = 1");
    pgbell.ok("run", "--once");
    unnoticed("UPDATE product SET price = 0; DELETE FROM product WHERE id IN (2, 4, 8)");

    pgbell.ok("resync", "products", "--ids", "1,2,999");
    assertMendedUpTo(2);

    pgbell.ok(
        "resync", "products", "--ids-from", sandbox.write("ids.txt", "3\r\n\r\n4\r\n").toString());
    assertMendedUpTo(4);

    pgbell.ok("resync", "products", "--where", "product.id IN (5, 6) AND name NOT LIKE '%?%'");
    assertMendedUpTo(6);

    db.execute("SELECT pgbell.resync('products', ARRAY['7', '8'])");
    pgbell.ok("run", "--once");
    assertMendedUpTo(8);
  }

  @Test
  void aWrongCallIsRefusedAndStagesNothing() {
    load(COLUMNS);
    String ids = sandbox.write("ids.txt", "1\nforty-two\n").toString();

    assertThat(pgbell.run("resync", "products").hasStatus(2).err()).contains("--ids");
    assertThat(pgbell.run("resync", "products", "--ids-from", ids).hasStatus(2).err())
        .contains("forty-two");
    assertThat(pgbell.run("resync", "products", "--ids-from", ids + ".bak").hasStatus(2).err())
        .contains("does not exist");
    String utf16 = sandbox.write("utf-16.txt", "1\0\n\0").toString();
    assertThat(pgbell.run("resync", "products", "--ids-from", utf16).hasStatus(2).err())
        .contains("UTF-8");
    assertThat(pgbell.run("resync", "products", "--where", "prize > 1").hasStatus(2).err())
        .contains("prize");
    assertThatThrownBy(() -> db.execute("SELECT pgbell.resync('prodcts', ARRAY['1'])"))
        .hasMessageContaining("prodcts");
    assertThat(backlog()).isZero();
  }

  @Test
  void idsAreReadAsValuesOfTheKeyUnlessADocumentHasThem() {
    load(COLUMNS);
    unnoticed("UPDATE product SET price = 0 WHERE id = 7; DELETE FROM product WHERE id = 8");
    plant("not-a-key", 1, "{}");
    plant("009", 1, "{}");

    String report = pgbell.ok("resync", "products", "--ids", "007,7,+8,009,not-a-key").out();

    assertThat(report).contains("4 documents", "3 had no row, such as: 009");
    assertHolds("products", EVERY_PRODUCT);
  }

  /** Later products still have the price that the database has lost. */
  private void assertMendedUpTo(int last) {
    assertHolds(
        "products",
        """
        %s WHERE id <= %d
        UNION ALL SELECT n, 'Product ' || n, 1 FROM generate_series(%2$d + 1, 50) n
        """
            .formatted(EVERY_PRODUCT, last));
  }
}
