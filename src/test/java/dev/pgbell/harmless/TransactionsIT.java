package dev.pgbell.harmless;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.support.Lists;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On a server that allows prepared transactions and logical replication. */
class TransactionsIT extends Application {
  @AutoClose private static LocalPostgres server;

  @BeforeAll
  static void start() {
    server = LocalPostgres.start(Map.of("max_prepared_transactions", "5", "wal_level", "logical"));
  }

  TransactionsIT() {
    super(Sandbox.on(Servers.shared().with(server)));
  }

  @Test
  void serializableWritersOfDifferentRowsNeverAbortEachOther() {
    db.execute(
        "ALTER DATABASE "
            + db.address().database()
            + " SET default_transaction_isolation = serializable");
    follow();
    List<Session> writers = List.of(db.begin(), db.begin(), db.begin());
    assertThat(writers.get(0).text("SHOW transaction_isolation")).isEqualTo("serializable");
    // Inserts read nothing, so any conflict between them would be pgbell's.
    for (int id = 100; id < 400; ) {
      for (Session writer : Lists.concat(writers, writers)) {
        writer.execute("INSERT INTO item VALUES (?, 'new')", id++);
      }
      writers.forEach(Session::commit);
    }
    awaitItems();
  }

  @Test
  void aPreparedTransactionIsAcceptedAndDeliveredOnceItCommits() {
    follow();
    assertNotesFlow();
    db.session()
        .execute(
            "BEGIN; UPDATE item SET name = 'prepared' WHERE id = 1; PREPARE TRANSACTION 'first'");
    assertNotesFlow();
    assertThat(search.source("items", 1).path("name").asString()).isEqualTo("10");
    assertThat(isBellHeld()).isFalse();
    db.execute("COMMIT PREPARED 'first'");
    awaitItems();
  }

  @Test
  void aPublicationOfAllTablesStopsAFirstMigrationAndLaterFailsNoWrite() {
    String publish = "CREATE PUBLICATION everything FOR ALL TABLES";
    db.superuser().execute(publish);
    sandbox.configure(INDEXES);
    assertThat(pgbell.run("migrate").hasStatus(1).err()).contains("everything", "FOR TABLE");
    assertThat(db.text("SELECT to_regnamespace('pgbell')")).isNull();

    db.superuser().execute("DROP PUBLICATION everything; CREATE PUBLICATION items FOR TABLE item");
    assertThat(pgbell.run("migrate").hasStatus(1).err())
        .contains("is published", "Leave \"version\" out");

    db.superuser().execute("DROP PUBLICATION items");
    follow();
    db.superuser().execute(publish);
    db.execute("UPDATE item SET name = 'published'; DELETE FROM item WHERE id = 2");
    awaitItems();
    eventually(() -> assertThat(db.rows("SELECT FROM pgbell.staging")).isEmpty());
    // A published table with no key refuses updates and deletes.
    assertThat(
            db.column(
                """
                SELECT tablename FROM pg_publication_tables WHERE schemaname = 'pgbell'
                  AND NOT EXISTS (SELECT FROM pg_index WHERE indisprimary AND indrelid = format('%I.%I', schemaname, tablename)::regclass)\
                """))
        .isEmpty();
  }

  @Test
  void aWriterSeesNoTraceOfTheTriggersInItsSession() {
    load();
    db.execute("CREATE SEQUENCE numbers START 500");
    Session writer = db.begin();
    writer.execute("SET search_path = ''");
    assertThat(writer.execute("INSERT INTO public.item VALUES (nextval('public.numbers'), 'new')"))
        .isOne();
    assertThat(writer.number("SELECT lastval()")).isEqualTo(500);
    assertThat(writer.text("SHOW search_path")).isEqualTo("\"\"");
  }
}
