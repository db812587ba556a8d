package io.headwater.producers.oracle;

import io.debezium.config.Configuration;
import io.debezium.connector.oracle.OracleConnection;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.OracleDatabaseSchema;
import io.debezium.connector.oracle.OracleOffsetContext;
import io.debezium.connector.oracle.OraclePartition;
import io.debezium.connector.oracle.OracleTaskContext;
import io.debezium.connector.oracle.Scn;
import io.debezium.connector.oracle.SourceInfo;
import io.debezium.connector.oracle.StreamingAdapter.TableNameCaseSensitivity;
import io.debezium.connector.oracle.jdbc.OracleConnectionFactory;
import io.debezium.connector.oracle.logminer.LogFileCollector;
import io.debezium.connector.oracle.logminer.LogFileNotFoundException;
import io.debezium.connector.oracle.logminer.LogMinerStreamingChangeEventSourceMetrics;
import io.debezium.connector.oracle.logminer.buffered.BufferedLogMinerOracleOffsetContextLoader;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.history.MemorySchemaHistory;
import io.debezium.relational.history.SchemaHistory;
import io.debezium.relational.history.SchemaHistoryListener;
import io.debezium.spi.topic.TopicNamingStrategy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Debezium's settings and parts for one server. It is lent a connection, so it never sees a URL or a password. */
final class Debezium extends OracleConnectionFactory implements AutoCloseable {
    private static final String NAME = "headwater";

    private final Server server;
    private final Configuration settings;
    private final OracleConnectorConfig config;
    private final List<Connection> lent = new CopyOnWriteArrayList<>();
    private final OracleConnection main;

    /** To see where large values change, Debezium reads open transactions again and again, so that is optional. */
    Debezium(Server server, boolean largeValues) {
        this.server = server;
        Map<String, String> given = new HashMap<>();
        given.put("topic.prefix", NAME);
        given.put("database.dbname", NAME);
        given.put("lob.enabled", String.valueOf(largeValues));
        // Otherwise it would keep a table of its own in the source.
        given.put("log.mining.read.only", "true");
        given.put("log.mining.strategy", "online_catalog");
        given.put("log.mining.buffer.track.rs_id", "false");
        given.put("log.mining.buffer.track.client_id", "false");
        given.put("log.mining.buffer.track.username", "false");
        given.put("database.query.timeout.ms", "0");
        if (server.container() != null) {
            given.put("database.pdb.name", server.container());
        }
        this.settings = Configuration.from(given);
        this.config = new OracleConnectorConfig(settings) {
            @Override
            public SchemaHistory getSchemaHistory() {
                SchemaHistory unused = new MemorySchemaHistory();
                unused.configure(settings, null, SchemaHistoryListener.NOOP, true);
                return unused;
            }
        };
        this.main = newConnection();
    }

    @Override
    public OracleConnection mainConnection() {
        return main;
    }

    @Override
    public OracleConnection newConnection() {
        return new OracleConnection(
                config.getJdbcConfig(),
                unused -> {
                    Connection connection = server.connectToRoot();
                    lent.add(connection);
                    return connection;
                },
                false);
    }

    OracleConnectorConfig config() {
        return config;
    }

    TopicNamingStrategy<TableId> topics() {
        return config.getTopicNamingStrategy(OracleConnectorConfig.TOPIC_NAMING_STRATEGY);
    }

    /** Every table is there and has no columns, so Debezium merges no changes of large values. */
    OracleDatabaseSchema schema() {
        Table any = Table.editor().tableId(new TableId(NAME, NAME, NAME)).create();
        return new OracleDatabaseSchema(
                config,
                null,
                null,
                config.schemaNameAdjuster(),
                topics(),
                TableNameCaseSensitivity.SENSITIVE,
                false,
                null,
                new OracleTaskContext(settings, config)) {
            @Override
            public Table tableFor(TableId id) {
                return any;
            }
        };
    }

    /** They are never registered. To name them, Debezium would call a class that Kafka has removed. */
    LogMinerStreamingChangeEventSourceMetrics metrics() {
        return new LogMinerStreamingChangeEventSourceMetrics(
                new OracleTaskContext(settings, config), null, null, config, List::of) {
            @Override
            protected ObjectName metricName(String connector, Map<String, String> tags) {
                return ObjectName.WILDCARD;
            }
        };
    }

    OraclePartition partition() {
        return new OraclePartition(NAME, config.getCatalogName());
    }

    OracleOffsetContext context(LogEvent.Offset offset) {
        Map<String, @Nullable String> stored = new HashMap<>();
        stored.put(SourceInfo.SCN_KEY, Long.toString(offset.restart()));
        stored.put(SourceInfo.COMMIT_SCN_KEY, offset.commits());
        return new BufferedLogMinerOracleOffsetContextLoader(config).load(stored);
    }

    /** The first SCN of the oldest log that the server has. */
    long firstScn() throws SQLException {
        List<String> destinations = config.getArchiveDestinationNameResolver().getDestinationNames(main);
        return main.getFirstScnInLogs(Duration.ZERO, destinations).orElseThrow().longValue();
    }

    /** Whether the server has every log from an SCN on. A log that is being archived is waited for. */
    boolean hasLogsFrom(long scn) throws SQLException {
        try {
            return scn >= firstScn()
                    && !new LogFileCollector(config, main)
                            .getLogs(Scn.valueOf(scn))
                            .logFiles()
                            .isEmpty();
        } catch (LogFileNotFoundException e) {
            return false;
        }
    }

    /** Also ends a query that is running. */
    @Override
    public void close() throws SQLException {
        for (Connection connection : lent) {
            connection.abort(Runnable::run);
        }
    }
}
