package io.headwater.producers.oracle;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.producers.ProducerSettings;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What only the simulated server can be made to do. */
@Execution(ExecutionMode.CONCURRENT)
class FaultsTest {
    private OracleRig rig;

    @BeforeEach
    void connect() throws SQLException {
        rig = new OracleRig(null);
        rig.create("T", "ID NUMBER(9) PRIMARY KEY, V NUMBER(9)");
    }

    @AfterEach
    void close() throws SQLException {
        rig.close();
    }

    @Test
    void checkNamesEachCure() throws SQLException {
        rig.commit("CREATE TABLE $U (A_NAME_OF_THIRTY_ONE_CHARACTERS NUMBER(1), DOC CLOB)");
        rig.simulated.missing.addAll(
                List.of("LOGMINING", "V$ARCHIVED_LOG", "ARCHIVELOG", "SUPPLEMENTAL_LOG_DATA_MIN", "U\" AS OF"));

        assertThat(String.join("\n", rig.problems()))
                .contains(
                        "GRANT LOGMINING TO \"C##CDC\" CONTAINER=ALL;",
                        "GRANT SELECT ON SYS.V_$ARCHIVED_LOG TO \"C##CDC\" CONTAINER=ALL;",
                        "ALTER DATABASE ARCHIVELOG;",
                        "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA;",
                        "A_NAME_OF_THIRTY_ONE_CHARACTERS has over 30 characters",
                        "it has no key to read them by",
                        "ALTER TABLE \"PUBLIC\".\"$U\" ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS;",
                        "GRANT SELECT, FLASHBACK ON \"PUBLIC\".\"$U\" TO \"C##CDC\";")
                .doesNotContain("$T", "SELECT ANY TRANSACTION");

        rig.simulated.missing.add("CDB$ROOT");
        assertThat(rig.problems().get(0)).contains("common user", "GRANT CREATE SESSION, SET CONTAINER");
    }

    @Test
    void aPurgedLogStopsItUntilASnapshotIsAskedFor() throws SQLException {
        rig.fill("T", 2, "0");
        rig.catchUp();
        rig.commit("DELETE FROM $T WHERE ID = 1");
        rig.simulated.firstScn = rig.simulated.log.scn();

        assertThatThrownBy(rig::catchUp).hasMessageContaining("changes may be missing");
        rig.stop();
        rig.request(control -> control.requestSnapshot(null));
        rig.catchUp();

        rig.awaitMirror("T");
    }

    @Test
    void aStartIsKeptAndAChangeThatLogMinerCannotSpellTakesASnapshot() throws SQLException {
        rig.commit("INSERT INTO $T VALUES (1, 0)");
        rig.execute(rig.application, "INSERT INTO $T VALUES (2, 0)");
        rig.snapshots = ProducerSettings.Snapshots.NEVER;
        rig.start = new OracleStart(Long.toString(rig.simulated.log.scn()));
        rig.commit();
        rig.commit("UPDATE $T SET V = 1 WHERE ID = 1", "OBSCURE");

        rig.catchUp();

        assertThat(rig.records("T")).containsExactly("S", "I 2|0", "B", "A 1|1", "A 2|0", "E");
    }

    @Test
    void aTransactionThatIsCutShortGoesOnWhereItWas() throws SQLException {
        rig.create("DOCS", "ID NUMBER(9) PRIMARY KEY, DOC CLOB");
        rig.catchUp();
        rig.fill("DOCS", 450, "'text'");
        AtomicInteger queries = new AtomicInteger();
        rig.simulated.spy = sql -> {
            if (queries.incrementAndGet() == 2) {
                // A slow server, so that Kafka's transaction ends within the source's.
                LockSupport.parkNanos(Duration.ofMillis(600).toNanos());
            } else if (queries.get() == 5) {
                assertThat(rig.records("DOCS")).hasSizeBetween(100, 450);
                throw new SQLRecoverableException("No more data to read from socket");
            } else if (sql.contains("AS OF") && queries.get() > 5) {
                throw new SQLException("ORA-01555: snapshot too old", "72000", 1555);
            }
        };

        rig.start();

        eventually(() -> assertThat(rig.records("DOCS")).contains("I 450|text"));
        assertThat(queries).hasValueGreaterThan(5);
        assertThat(rig.records("DOCS")).hasSize(452).doesNotHaveDuplicates();
    }
}
