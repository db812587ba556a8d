package io.headwater.databases.postgres;

import io.headwater.databases.Sql;
import io.headwater.databases.Team;
import java.sql.Connection;
import java.sql.SQLException;

/** Members share an application name. None of PostgreSQL's timeouts ends a COPY that waits for its client. */
record PostgresTeam(String name) implements Team {
    /** A user may end its own sessions. Until a member waits for a lock, this does not look at the locks. */
    private static final String END_STALLED = """
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = ? AND usename = session_user AND wait_event_type = 'Client'
              AND state_change < now() - ? * interval '1 second'
              AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity
                          WHERE application_name = ? AND wait_event_type = 'Lock')""";

    @Override
    public void enlist(Connection member) throws SQLException {
        member.setClientInfo("ApplicationName", name);
    }

    @Override
    public void endStalled(Connection outsider) throws SQLException {
        Sql.list(outsider, END_STALLED, row -> row.getBoolean(1), name, SILENCE.toSeconds(), name);
    }
}
