package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.loaders.LoadState.Progress;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One target table with its row in the ledger: the transactions that change them together, and the DDL. After an
 * exception it is of no further use. For one thread.
 */
final class TargetTable {
    private final Target target;
    private final Dialect dialect;
    private final Connection connection;
    private final Migrations migrations;
    private final LoadReport report;
    private final List<String> uncommittedDdl = new ArrayList<>();
    private Ledger.Entry committed;
    private Ledger.Entry entry;

    TargetTable(Target target, Connection connection, LoadReport report, Ledger.Entry entry) {
        this.target = target;
        this.dialect = target.dialect();
        this.connection = connection;
        this.migrations = new Migrations(target, connection);
        this.report = report;
        this.committed = entry;
        this.entry = entry;
    }

    /** Creates or adopts a topic's table. Tables begin one at a time, so that two topics that ask for one are told so. */
    static Ledger.Entry begin(
            Target target, Connection connection, LoadReport report, String topic, Start start, TableSchema source)
            throws SQLException {
        TableName name = target.design().name(topic, source.name(), source.engine());
        Ledger ledger = target.ledger();
        synchronized (ledger) {
            Optional<Ledger.Entry> earlier = ledger.ofTable(connection, name);
            if (earlier.isPresent() && target.dialect().layout(connection, name).isEmpty()) {
                // First, or a crash after CREATE TABLE would leave the new table with the offsets of the dropped one.
                ledger.remove(connection, earlier.get());
                if (earlier.get().state().quarantined()) {
                    target.quarantine().clear(connection, name);
                }
                connection.commit();
            } else if (earlier.isPresent() && earlier.get().topic().equals(topic)) {
                throw new Overtaken(name);
            }
            Target.Beginning beginning =
                    target.begin(connection, topic, target.design().table(name, source));
            for (String sql : beginning.statements()) {
                Sql.execute(connection, sql);
            }
            Ledger.Entry entry = ledger.add(
                    connection,
                    topic,
                    start.offsets(),
                    LoadState.begun(start.topicId(), source, target.settings().mode(), beginning.table()));
            connection.commit();
            beginning.statements().forEach(sql -> report.ran(name, sql));
            return entry;
        }
    }

    LoadState state() {
        return entry.state();
    }

    TableSchema schema() {
        return state().table();
    }

    TableName name() {
        return schema().name();
    }

    /** Begins a transaction that nobody else can have overtaken. */
    void fence() throws SQLException {
        save(state());
    }

    void save(LoadState state) throws SQLException {
        save(entry.offsets(), state);
    }

    void save(long[] offsets, LoadState state) throws SQLException {
        entry = target.ledger().replace(connection, entry, offsets, state);
    }

    void commit() throws SQLException {
        connection.commit();
        committed = entry;
        uncommittedDdl.forEach(sql -> report.ran(name(), sql));
        uncommittedDdl.clear();
    }

    void rollback() throws SQLException {
        connection.rollback();
        entry = committed;
        uncommittedDdl.clear();
    }

    /** Where TRUNCATE commits by itself, it would run outside the fence, and could erase the work of a successor. */
    void empty() throws SQLException {
        Sql.execute(
                connection, (dialect.transactionalDdl() ? "TRUNCATE TABLE " : "DELETE FROM ") + dialect.quote(name()));
    }

    /** Finishes the migration that a crash has interrupted, if there is one. */
    void resume() throws SQLException {
        Progress unfinished = state().migration();
        if (unfinished != null) {
            migrate(unfinished.goal(), unfinished.done(), true);
            commit();
        }
    }

    void migrate(TableSchema goal) throws SQLException {
        // Tables share types, and a new label of an enum cannot be used before it is committed.
        if (!dialect.prepareTypes(connection, goal).isEmpty()) {
            synchronized (target.ledger()) {
                migrations.execute(dialect.prepareTypes(connection, goal), uncommittedDdl::add);
                commit();
            }
        }
        migrate(goal, 0, false);
    }

    /** Saves its progress before each step, so that a crash leaves at most one step in doubt. */
    private void migrate(TableSchema goal, int done, boolean resumed) throws SQLException {
        TableSchema from = schema();
        List<Step> steps = Migrations.steps(dialect, from, goal);
        for (int i = done; i < steps.size(); i++) {
            if (dialect.transactionalDdl()) {
                fence();
            } else {
                save(state().withTable(from, new Progress(goal, i)));
                commit();
            }
            if (!(resumed && i == done && migrations.hasRun(from.name(), steps.get(i)))) {
                migrations.run(from.name(), steps.get(i), uncommittedDdl::add);
            }
        }
        migrations.execute(dialect.comments(from.columns(), goal), uncommittedDdl::add);
        LoadState.Snapshot snapshot = state().snapshot();
        if (snapshot != null && snapshot.seen() != null && from.key().equals(goal.key())) {
            SeenKeys.widen(dialect, connection, from, goal, snapshot);
        }
        save(state().withTable(goal, null));
    }
}
