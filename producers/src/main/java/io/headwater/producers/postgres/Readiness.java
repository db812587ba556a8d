package io.headwater.producers.postgres;

import io.headwater.databases.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What the server and the user need for the log to be read. */
final class Readiness {
    /** Each row is a problem with its cure. Amazon RDS grants replication by a role of its own. */
    private static final String PROBLEMS = """
            SELECT problem FROM (VALUES
              (current_setting('server_version_num')::int < 140000,
               'PostgreSQL ' || current_setting('server_version') || ' cannot send its log in binary. Upgrade to 14 or later.'),
              (pg_is_in_recovery(), 'The server is a standby. Connect to its primary.'),
              (current_setting('wal_level') <> 'logical',
               'wal_level is ' || current_setting('wal_level')
                 || '. Run: ALTER SYSTEM SET wal_level = logical; then restart the server.'),
              (NOT EXISTS (SELECT FROM pg_roles WHERE (rolname = current_user AND (rolreplication OR rolsuper))
                             OR (rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE'))),
               format('This user may not read the log. Run: ALTER ROLE %I REPLICATION;', current_user)),
              (NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = wanted.name)
                 AND (SELECT count(*) FROM pg_replication_slots) >= current_setting('max_replication_slots')::int,
               'All replication slots are taken. Drop one that is no longer used, or raise max_replication_slots.'),
              (NOT EXISTS (SELECT FROM pg_publication WHERE pubname = wanted.name)
                 AND NOT has_database_privilege(current_database(), 'CREATE'),
               format('This user may not create a publication. Run: GRANT CREATE ON DATABASE %I TO %I;',
                      current_database(), current_user))
            ) AS checks(failed, problem) WHERE failed""";

    private Readiness() {}

    /** Takes the name of the slot and the publication. */
    static List<String> problems(Connection connection, String name) throws SQLException {
        return Sql.list(
                connection,
                "SELECT problem FROM (SELECT ?::name) AS wanted(name), LATERAL (" + PROBLEMS + ") AS problems",
                row -> row.getString(1),
                name);
    }
}
