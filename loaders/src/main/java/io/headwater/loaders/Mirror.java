package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.loaders.LoadState.Progress;
import io.headwater.loaders.LoadState.Snapshot;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one target table equal to what one topic says, one task per transaction. After an exception it is of no further
 * use. For one thread.
 */
final class Mirror {
    private final Target target;
    private final Dialect dialect;
    private final Connection connection;
    private final Migrations migrations;
    private final LoadReport report;
    private final String topic;
    private final String topicId;
    private final IdentityHashMap<TableSchema, Projection> projections = new IdentityHashMap<>();
    private final List<String> uncommittedDdl = new ArrayList<>();
    private Ledger.@Nullable Entry entry;
    private @Nullable RowWriter rows;
    private @Nullable Sweep sweep;

    /** Takes the table's row in the ledger, unless the table is still to be begun. */
    Mirror(
            Target target,
            Connection connection,
            LoadReport report,
            String topic,
            String topicId,
            Ledger.@Nullable Entry entry) {
        this.target = target;
        this.dialect = target.dialect();
        this.connection = connection;
        this.migrations = new Migrations(target, connection);
        this.report = report;
        this.topic = topic;
        this.topicId = topicId;
        this.entry = entry;
    }

    void apply(Task task) throws SQLException {
        TableSchema source = task instanceof Batch batch
                ? batch.schema()
                : task instanceof Task.Mark mark ? mark.change().schema() : null;
        if (entry == null && source == null) {
            return;
        }
        if (entry == null) {
            begin(Objects.requireNonNull(source), task.offsets().length);
        }
        Progress unfinished = state().migration();
        if (unfinished != null) {
            migrate(unfinished.goal(), unfinished.done(), true);
        }
        if (task instanceof Batch batch) {
            write(batch);
        } else if (task instanceof Task.Mark mark) {
            follow(mark.change(), mark.offsets());
        } else {
            save(task.offsets(), state());
        }
        commit();
    }

    private void write(Batch batch) throws SQLException {
        Projection projection = projections.get(batch.schema());
        if (projection == null) {
            // Rows of two schemas may alternate when no mark separates them, so the table only grows to fit both.
            TableSchema wanted = wanted(batch.schema());
            migrate(unlessBlocked(() -> Evolution.union(state().table(), wanted)), 0, false);
            report.declare(batch.schema(), state().table());
            projection = new Projection(batch.schema(), state().table());
            projections.put(batch.schema(), projection);
        }
        save(batch.offsets(), state());
        TableSchema table = state().table();
        target.verify(connection, table);
        if (rows == null) {
            rows = new RowWriter(dialect, connection, table);
        }
        List<@Nullable Object[]> written = rows.write(batch, projection, state().snapshot() == Snapshot.FIRST);
        if (state().snapshot() == Snapshot.REPEATED) {
            sweep().note(written);
        }
        report.wrote(table.name(), batch.records(), state().snapshot() != Snapshot.NONE);
    }

    /** Each part can run twice, since DDL may commit it before the offsets move. */
    private void follow(Change mark, long[] offsets) throws SQLException {
        ChangeType type = mark.type();
        TableName name = state().table().name();
        TableSchema wanted = wanted(mark.schema());
        save(entry().offsets(), state());
        long removed = 0;
        if (type == ChangeType.TRUNCATE) {
            Sql.execute(connection, "TRUNCATE TABLE " + dialect.quote(name));
        } else if (type == ChangeType.SNAPSHOT_END && state().snapshot() == Snapshot.REPEATED) {
            removed = sweep().removeOthers();
        }
        boolean refilled = type == ChangeType.SNAPSHOT_START || type == ChangeType.TRUNCATE;
        TableSchema goal = unlessBlocked(() -> migrations.goal(state().table(), wanted, refilled));
        migrate(goal, 0, false);
        report.declare(mark.schema(), goal);

        if (type == ChangeType.SNAPSHOT_START) {
            boolean empty = target.isEmpty(connection, name);
            if (!empty) {
                sweep().begin();
            } else if (state().snapshot() == Snapshot.REPEATED) {
                sweep().discard();
            }
            save(offsets, state().withBlock(topicId, null).withSnapshot(empty ? Snapshot.FIRST : Snapshot.REPEATED));
            report.snapshotStarted();
        } else if (type == ChangeType.SNAPSHOT_END) {
            save(offsets, state().withSnapshot(Snapshot.NONE));
            commit();
            sweep().discard();
            report.snapshotEnded(name, removed);
        } else {
            save(offsets, state());
        }
    }

    /** Tables begin one at a time, so that two topics that ask for the same one are told so. */
    private void begin(TableSchema source, int partitions) throws SQLException {
        TableName name = target.design().name(topic, source.name(), source.engine());
        synchronized (target.ledger()) {
            Target.Beginning beginning =
                    target.begin(connection, topic, target.design().table(name, source));
            for (String sql : beginning.statements()) {
                Sql.execute(connection, sql);
                uncommittedDdl.add(sql);
            }
            LoadState state = new LoadState(
                    topicId, source.name(), source.engine(), beginning.table(), Snapshot.NONE, null, null);
            entry = target.ledger().add(connection, topic, new long[partitions], state);
            commit();
        }
    }

    /** Saves its progress before each step, so that a crash leaves at most one step in doubt. */
    private void migrate(TableSchema goal, int done, boolean resumed) throws SQLException {
        TableSchema from = state().table();
        if (from.equals(goal) && !resumed) {
            return;
        }
        closeWriters();
        List<Step> steps = Migrations.steps(from, goal);
        for (int i = done; i < steps.size(); i++) {
            if (dialect.transactionalDdl()) {
                save(entry().offsets(), state());
            } else {
                save(entry().offsets(), state().withTable(from, new Progress(goal, i)));
                commit();
            }
            if (!(resumed && i == done && migrations.hasRun(from.name(), steps.get(i)))) {
                migrations.run(from.name(), steps.get(i), uncommittedDdl::add);
            }
        }
        save(entry().offsets(), state().withTable(goal, null));
    }

    private interface Plan {
        TableSchema make() throws SQLException;
    }

    /** Records that do not fit the table stay in the topic, so the ledger remembers to look for a snapshot past them. */
    private TableSchema unlessBlocked(Plan plan) throws SQLException {
        try {
            return plan.make();
        } catch (HeadwaterException e) {
            String reason = String.valueOf(e.getMessage());
            save(entry().offsets(), state().withBlock(topicId, reason));
            commit();
            throw new HeadwaterException(reason + Start.CURE, e);
        }
    }

    private TableSchema wanted(TableSchema source) {
        return target.design().table(state().table().name(), source);
    }

    private Sweep sweep() throws SQLException {
        if (sweep == null) {
            sweep = new Sweep(dialect, connection, state().table());
        }
        return sweep;
    }

    private void closeWriters() throws SQLException {
        projections.clear();
        if (rows != null) {
            rows.close();
            rows = null;
        }
        if (sweep != null) {
            sweep.close();
            sweep = null;
        }
    }

    private void save(long[] offsets, LoadState state) throws SQLException {
        entry = target.ledger().replace(connection, entry(), offsets, state);
    }

    private void commit() throws SQLException {
        connection.commit();
        uncommittedDdl.forEach(sql -> report.ran(state().table().name(), sql));
        uncommittedDdl.clear();
    }

    private Ledger.Entry entry() {
        return Objects.requireNonNull(entry);
    }

    private LoadState state() {
        return entry().state();
    }
}
