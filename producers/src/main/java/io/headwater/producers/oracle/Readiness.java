package io.headwater.producers.oracle;

import io.headwater.databases.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The server's settings and the user's rights that reading the log needs. Each problem ends with its cure. */
final class Readiness {
    private static final List<String> VIEWS = List.of(
            "V$DATABASE",
            "V$THREAD",
            "V$LOG",
            "V$LOGFILE",
            "V$ARCHIVED_LOG",
            "V$ARCHIVE_DEST_STATUS",
            "V$LOGMNR_LOGS",
            "V$LOGMNR_CONTENTS",
            "V$MYSTAT",
            "V$STATNAME",
            "GV$TRANSACTION");

    /** No such table, insufficient privileges, and a missing privilege on an object. */
    private static final Set<Integer> DENIED = Set.of(942, 1031, 41900);

    /** V$LOGMNR_CONTENTS is read outside a session of LogMiner. */
    private static final int NOT_MINING = 1306;

    private final Server server;
    private final String user;
    private final List<String> problems = new ArrayList<>();

    private Readiness(Server server) throws SQLException {
        this.server = server;
        this.user = server.user();
    }

    static List<String> problems(Server server) throws SQLException {
        Readiness readiness = new Readiness(server);
        readiness.rights();
        if (allows(server.connection(), "V$DATABASE")) {
            readiness.settings();
        }
        return readiness.problems;
    }

    /** Whether the user may read what a FROM clause names. */
    static boolean allows(Connection connection, String from) throws SQLException {
        try {
            Sql.execute(connection, "SELECT 1 FROM " + from + " WHERE 1 = 0");
            return true;
        } catch (SQLException e) {
            if (!DENIED.contains(e.getErrorCode()) && e.getErrorCode() != NOT_MINING && !Server.cannotFlashBack(e)) {
                throw e;
            }
            return !DENIED.contains(e.getErrorCode());
        }
    }

    private void rights() throws SQLException {
        try (Connection root = server.connectToRoot()) {
            List<String> held = Sql.list(root, "SELECT PRIVILEGE FROM SESSION_PRIVS", row -> row.getString(1));
            Stream.of("LOGMINING", "SELECT ANY TRANSACTION")
                    .filter(privilege -> !held.contains(privilege))
                    .forEach(this::lacks);
            if (!Sql.any(root, "SELECT 1 FROM ALL_OBJECTS WHERE OWNER = 'SYS' AND OBJECT_NAME = 'DBMS_LOGMNR'")) {
                lacks("EXECUTE ON SYS.DBMS_LOGMNR");
            }
            for (String view : VIEWS) {
                if (!allows(root, view)) {
                    lacks("SELECT ON SYS." + view.replace("V$", "V_$"));
                }
            }
        } catch (SQLException e) {
            if (!DENIED.contains(e.getErrorCode())) {
                throw e;
            }
            problems.add(user + " cannot enter the root container, which has the logs. Connect as a common user (its"
                    + " name begins with C##), for whom SYS has run there: " + grant("CREATE SESSION, SET CONTAINER"));
        }
    }

    private void settings() throws SQLException {
        if (!is("LOG_MODE = 'ARCHIVELOG'")) {
            problems.add("The server does not archive its redo logs." + asSys()
                    + "SHUTDOWN IMMEDIATE; STARTUP MOUNT; ALTER DATABASE ARCHIVELOG; ALTER DATABASE OPEN;");
        }
        if (!is("SUPPLEMENTAL_LOG_DATA_MIN <> 'NO'")) {
            problems.add(
                    "The server has no supplemental logging." + asSys() + "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA;");
        }
        if (!is("DATABASE_ROLE = 'PRIMARY'")) {
            problems.add("The server is a standby. Connect to the primary, or poll.");
        }
    }

    private boolean is(String condition) throws SQLException {
        return Sql.any(server.connection(), "SELECT 1 FROM V$DATABASE WHERE " + condition);
    }

    private void lacks(String right) {
        problems.add(user + " lacks " + right + "." + asSys() + grant(right));
    }

    private String asSys() {
        return server.container() == null ? " As SYS, run: " : " As SYS in the root container, run: ";
    }

    private String grant(String right) {
        return "GRANT " + right + " TO " + server.dialect().quote(user)
                + (server.container() == null ? ";" : " CONTAINER=ALL;");
    }
}
