package io.headwater.producers;

import io.headwater.metadata.ServiceState;
import io.headwater.runtime.Checkup;
import io.headwater.runtime.Election;
import io.headwater.runtime.Service;
import io.headwater.runtime.ServiceContext;
import io.headwater.runtime.Spelling;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Journal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a database's changes to Kafka, exactly once. Of several instances, one works and the others stand by. */
public final class Producer implements Service {
    private final ProducerSettings settings;
    private final Capture capture;

    public Producer(ProducerSettings settings, Capture capture) {
        this.settings = settings;
        this.capture = capture;
    }

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public String kind() {
        return "producer";
    }

    @Override
    public void run(ServiceContext context) throws SQLException, InterruptedException {
        try (Election election = new Election(context);
                Journal positions = context.cluster().compactedJournal(Checkpoints.TOPIC)) {
            positions.ensure();
            election.standFor(Set.of(Checkpoints.TOPIC));
            try (Connection connection = settings.database().connect()) {
                // The transactional id is taken only once elected, since taking it fences whoever holds it.
                if (awaitElection(election, context)) {
                    try (Outbox outbox = new Outbox(settings, context, positions, () -> isElected(election))) {
                        capture.run(connection, outbox, context);
                    }
                }
            }
        }
    }

    @Override
    public void check(Checkup checkup) throws SQLException {
        try (Connection connection = settings.database().connect()) {
            checkup.passed("Connected to " + settings.database() + ".");
            List<TableSchema> tables = capture.check(connection, checkup);
            Map<TableName, String> topics =
                    settings.topics(tables.stream().map(TableSchema::name).toList());
            for (TableSchema table : tables) {
                String topic = topics.getOrDefault(table.name(), "");
                checkup.topics().put(topic, table);
                checkup.passed(table.name() + " goes to the topic " + topic + ".");
            }
        }
    }

    /** Refuses a name or pattern that selects none of this producer's tables. */
    public void requireCaptured(String table) throws SQLException {
        try (Connection connection = settings.database().connect()) {
            String schema = connection.getSchema();
            Set<TableName> captured =
                    settings.tables().select(settings.database().dialect().tables(connection), schema);
            if (new TableSelection(List.of(table)).select(captured, schema).isEmpty()) {
                throw new HeadwaterException(name() + " captures no table " + table + "."
                        + Spelling.didYouMean(
                                table,
                                captured.stream().map(TableName::toString).toList()));
            }
        }
    }

    private static boolean awaitElection(Election election, ServiceContext context) throws InterruptedException {
        boolean told = false;
        while (!context.stopping() && !isElected(election)) {
            if (!told && election.owned() != null) {
                context.log().info("Another instance is producing. Standing by.");
                context.started(ServiceState.STANDBY);
                told = true;
            }
            context.pause(Duration.ofMillis(told ? 100 : 2));
        }
        return !context.stopping();
    }

    private static boolean isElected(Election election) {
        Set<String> owned = election.owned();
        return owned != null && !owned.isEmpty();
    }
}
