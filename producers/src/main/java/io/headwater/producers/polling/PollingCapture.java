package io.headwater.producers.polling;

import io.headwater.databases.Dialect;
import io.headwater.metadata.ServiceState;
import io.headwater.producers.Capture;
import io.headwater.producers.Outbox;
import io.headwater.producers.ProducerSettings;
import io.headwater.producers.TableSelection;
import io.headwater.runtime.Checkup;
import io.headwater.runtime.Control;
import io.headwater.runtime.Every;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds changes by querying the tables at intervals, on any engine. */
public final class PollingCapture implements Capture {
    private final ProducerSettings settings;
    private final ProducerSettings.Poll poll;
    private final Dialect dialect;

    public PollingCapture(ProducerSettings settings, ProducerSettings.Poll poll) {
        this.settings = settings;
        this.poll = poll;
        this.dialect = settings.database().dialect();
    }

    @Override
    public List<TableSchema> check(Connection connection, Checkup checkup) throws SQLException {
        List<TableSchema> tables = new ArrayList<>();
        for (TableName name : settings.tables().require(dialect.tables(connection), connection.getSchema())) {
            try {
                TableSchema table = dialect.describe(connection, name);
                PolledTable.cursorColumn(table, poll);
                tables.add(table);
            } catch (HeadwaterException e) {
                checkup.problem(String.valueOf(e.getMessage()));
            }
        }
        return tables;
    }

    @Override
    public void run(Connection connection, Outbox outbox, ServiceContext context)
            throws SQLException, InterruptedException {
        String schema = connection.getSchema();
        settings.tables().require(dialect.tables(connection), schema);
        context.started(ServiceState.RUNNING);
        Map<TableName, PolledTable> tables = new TreeMap<>();
        Every interval = new Every(poll.interval());
        while (outbox.active()) {
            boolean forGoal = context.goalWanted();
            if (!interval.due() && !forGoal) {
                context.pause(Duration.ofMillis(20));
                continue;
            }
            Set<TableName> names = settings.tables().select(dialect.tables(connection), schema);
            for (TableName known : tables.isEmpty() ? outbox.storedTables() : Set.copyOf(tables.keySet())) {
                if (!names.contains(known)) {
                    tables.remove(known);
                    outbox.forget(known);
                }
            }
            List<TableName> added =
                    names.stream().filter(name -> !tables.containsKey(name)).toList();
            for (TableName name : added) {
                PolledTable.cursorColumn(dialect.describe(connection, name), poll);
            }
            outbox.open(added)
                    .forEach((name, output) -> tables.put(name, new PolledTable(name, output, dialect, poll, context)));

            for (Control.Request request : outbox.requests()) {
                String table = request.table();
                Set<TableName> asked = table == null ? names : new TableSelection(List.of(table)).select(names, schema);
                tables.forEach((name, polled) -> polled.forgetRowsIf(asked.contains(name)));
                outbox.tookUp(request);
            }
            for (PolledTable table : tables.values()) {
                table.poll(connection, outbox, forGoal);
            }
            if (outbox.hasWaited(0)) {
                outbox.commit(PolledTable.POSITION);
            }
            context.report().complete();
            if (forGoal) {
                context.caughtUp();
            }
        }
    }
}
