package io.headwater.producers.oracle;

import io.headwater.databases.Sql;
import io.headwater.databases.oracle.OracleDialect;
import io.headwater.producers.ProducerSettings;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The database that a producer reads: its clock of system change numbers (SCNs), and further connections to it. */
final class Server {
    /** A transaction that changes nothing, but leaves a commit in the log. */
    private static final String NUDGE =
            "DECLARE id VARCHAR2(100); BEGIN id := DBMS_TRANSACTION.LOCAL_TRANSACTION_ID(TRUE);"
                    + " COMMIT WRITE IMMEDIATE WAIT; END;";

    /** Undo that is gone (1555, 8180, 8181), and a table or column that is not as it was (1466, 904, 942). */
    private static final Set<Integer> NO_FLASHBACK = Set.of(1555, 8180, 8181, 1466, 904, 942);

    private final ProducerSettings settings;
    private final Connection connection;
    private final Connector connector;
    private final OracleDialect dialect = new OracleDialect();
    private final @Nullable String container;

    /** Opens a connection that commits each statement. */
    interface Connector {
        Connection connect() throws SQLException;
    }

    Server(ProducerSettings settings, Connection connection, Connector connector) throws SQLException {
        this.settings = settings;
        this.connection = connection;
        this.connector = connector;
        boolean pluggable = Long.parseLong(context("CON_ID")) > 1;
        this.container = pluggable ? context("CON_NAME") : null;
    }

    /** Whether a query failed because the table can no longer be read as it was. */
    static boolean cannotFlashBack(SQLException e) {
        return NO_FLASHBACK.contains(e.getErrorCode());
    }

    Connection connection() {
        return connection;
    }

    OracleDialect dialect() {
        return dialect;
    }

    /** The name of the pluggable database, if it is one. */
    @Nullable
    String container() {
        return container;
    }

    String user() throws SQLException {
        return context("SESSION_USER");
    }

    /** For reading rows. Their keys come as literals, and each query would otherwise be parsed anew. */
    Connection connectReader() throws SQLException {
        return connect("ALTER SESSION SET CURSOR_SHARING = FORCE");
    }

    /** The logs belong to the root container. */
    Connection connectToRoot() throws SQLException {
        return container == null ? connector.connect() : connect("ALTER SESSION SET CONTAINER = CDB$ROOT");
    }

    long scn() throws SQLException {
        return Long.parseLong(Sql.text(connection, "SELECT CURRENT_SCN FROM V$DATABASE"));
    }

    /** Differs for another database, and for this one after a recovery to an earlier time. */
    String incarnation() throws SQLException {
        return Sql.text(connection, "SELECT DBID || '/' || RESETLOGS_CHANGE# FROM V$DATABASE") + "/"
                + Objects.requireNonNullElse(container, "");
    }

    /** An SCN before the start of every transaction that has yet to commit. */
    long beforeOpenTransactions() throws SQLException {
        long now = scn();
        List<Long> starts =
                Sql.list(connection, "SELECT START_SCN FROM GV$TRANSACTION WHERE START_SCN > 1", row -> row.getLong(1));
        return starts.stream().reduce(now, Math::min) - 1;
    }

    /** Only a later entry shows that the log has been read up to an SCN, and an idle database writes none. */
    void nudge() throws SQLException {
        Sql.execute(connection, NUDGE);
    }

    /** A table in a FROM clause, as it was. */
    String asOf(TableName table, long scn) {
        return dialect.quote(table) + " AS OF SCN " + scn;
    }

    HeadwaterException gap(String cause) {
        return new HeadwaterException("Cannot go on in the redo log of " + this + ": " + cause
                + ", so changes may be missing. Restore the archived logs, or take a new snapshot with"
                + " `headwater snapshot FILE " + settings.name() + "`, then start it again.");
    }

    @Override
    public String toString() {
        return settings.database().toString();
    }

    private Connection connect(String setting) throws SQLException {
        Connection opened = connector.connect();
        try {
            Sql.execute(opened, setting);
            return opened;
        } catch (SQLException e) {
            opened.close();
            throw e;
        }
    }

    private String context(String name) throws SQLException {
        return Sql.text(connection, "SELECT SYS_CONTEXT('USERENV', '" + name + "') FROM DUAL");
    }
}
