package io.headwater.producers.oracle;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.databases.Database;
import io.headwater.databases.Rows;
import io.headwater.databases.Sql;
import io.headwater.databases.oracle.OracleDialect;
import io.headwater.producers.Capture;
import io.headwater.producers.Producer;
import io.headwater.producers.ProducerSettings;
import io.headwater.producers.ProducerSettings.Ordering;
import io.headwater.producers.ProducerSettings.Snapshots;
import io.headwater.producers.TableOptions;
import io.headwater.producers.TableSelection;
import io.headwater.runtime.Checkup;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Control;
import io.headwater.runtime.ServiceContext;
import io.headwater.runtime.Supervisor;
import io.headwater.runtime.Template;
import io.headwater.runtime.TopicSettings;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import io.headwater.testing.Scratch;
import io.headwater.testing.TestKafka;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Keys;
import io.headwater.wire.TopicRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A producer between an Oracle, real or simulated, and Kafka. In SQL, {@code $} stands for a prefix of its own. */
final class OracleRig implements AutoCloseable {
    final SimulatedOracle simulated;
    final String prefix = Scratch.name("t").toUpperCase(Locale.ROOT) + "_";
    final Connection application;
    Map<String, TableOptions> options = Map.of();
    Ordering ordering = Ordering.TABLE;
    Snapshots snapshots = Snapshots.INITIAL;
    long snapshotRate;
    OracleStart start;

    private final TestKafka kafka = TestKafka.shared();
    private final Cluster cluster = new Cluster(kafka.settings(), new TopicRegistry(kafka.settings()));
    private final Database database;
    private final Set<String> created = new HashSet<>();
    private Supervisor supervisor;

    /** With no URL it is simulated. */
    OracleRig(String url) throws SQLException {
        simulated = url == null ? new SimulatedOracle() : null;
        database = new Database("erp", url == null ? simulated.url : url, url == null ? "sa" : null, null);
        application = write();
    }

    /** A further session of the application. */
    Connection write() throws SQLException {
        Connection connection = simulated == null ? database.connect() : simulated.write();
        connection.setAutoCommit(false);
        return connection;
    }

    void create(String table, String columns) throws SQLException {
        created.add(table);
        commit(
                "CREATE TABLE $" + table + " (" + columns + ")",
                "ALTER TABLE $" + table + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS");
    }

    void execute(Connection session, String... statements) throws SQLException {
        for (String sql : statements) {
            Sql.execute(session, sql.replace("$", prefix));
        }
    }

    void commit(String... statements) throws SQLException {
        execute(application, statements);
        execute(application, "COMMIT");
    }

    /** Inserts the keys from 1 on, each with the same other values, and commits. */
    void fill(String table, int rows, String values) throws SQLException {
        insert(table, 0, rows, values);
        commit();
    }

    /** Inserts the keys after one. */
    void insert(String table, int after, int rows, String values) throws SQLException {
        String numbers = simulated == null
                ? "(SELECT LEVEL X FROM DUAL CONNECT BY LEVEL <= " + rows + ")"
                : "SYSTEM_RANGE(1, " + rows + ")";
        execute(application, "INSERT INTO $" + table + " SELECT X + " + after + ", " + values + " FROM " + numbers);
    }

    Supervisor start() {
        supervisor = new Supervisor(cluster, prefix, producer(), null);
        return supervisor;
    }

    /** Runs until it has caught up. */
    void catchUp() {
        start().catchUp().applyToEither(supervisor.ended(), done -> null).join();
        stop();
    }

    void stop() {
        if (supervisor != null) {
            supervisor.close();
            supervisor = null;
        }
    }

    void request(Consumer<Control> request) {
        request.accept(new Control(cluster, ServiceContext.id(prefix, "producer")));
    }

    /** What {@code check} objects to. */
    List<String> problems() throws SQLException {
        List<String> problems = new ArrayList<>();
        producer().check(Jdbc.proxy(Checkup.class, (method, arguments) -> {
            if (method.getName().equals("problem")) {
                problems.add(((String) arguments[0]).replace(prefix, "$"));
            }
            return method.getName().equals("topics") ? new HashMap<>() : null;
        }));
        return problems;
    }

    List<Change> changes(String table) {
        ChangeDeserializer deserializer = new ChangeDeserializer(cluster.registry());
        return kafka.records(prefix + table).stream()
                .map(record -> deserializer.deserialize(record.topic(), record.value()))
                .toList();
    }

    /** Each record's code, and unless it is a mark its values. */
    List<String> records(String table) {
        return changes(table).stream()
                .map(change -> change.type().code() + (isRow(change) ? " " + text(change.row()) : ""))
                .toList();
    }

    /** Waits until a mirror of the topic would hold what the table does. */
    void awaitMirror(String table) {
        eventually(() -> assertThat(mirror(table)).containsExactlyInAnyOrderElementsOf(source(table)));
    }

    static String text(Object[] row) {
        return Stream.of(row)
                .map(value -> value == null ? "null" : Values.text(value))
                .collect(Collectors.joining("|"));
    }

    @Override
    public void close() throws SQLException {
        stop();
        for (String table : simulated == null ? created : Set.<String>of()) {
            commit("DROP TABLE $" + table + " PURGE");
        }
        application.close();
        cluster.close();
        if (simulated != null) {
            simulated.close();
        }
    }

    private static boolean isRow(Change change) {
        return "IUDA".contains(change.type().code());
    }

    private List<String> mirror(String table) {
        Map<String, Object[]> rows = new HashMap<>();
        Set<String> stale = new HashSet<>();
        int width = 0;
        for (Change change : changes(table)) {
            width = change.schema().columns().size();
            String key = isRow(change) ? new Keys(change.schema()).text(change.row()) : "";
            stale.remove(key);
            switch (change.type()) {
                case INSERT, UPDATE, READ -> rows.put(key, change.row());
                case DELETE -> rows.remove(key);
                case TRUNCATE -> rows.clear();
                case SNAPSHOT_START -> stale.addAll(rows.keySet());
                case SNAPSHOT_END -> rows.keySet().removeAll(stale);
                default -> {}
            }
        }
        int columns = width;
        return rows.values().stream()
                .map(row -> text(Arrays.copyOf(row, columns)))
                .toList();
    }

    private List<String> source(String table) throws SQLException {
        OracleDialect dialect = new OracleDialect();
        List<String> all = new ArrayList<>();
        try (Connection connection = connect()) {
            TableSchema schema = dialect.describe(connection, new TableName(connection.getSchema(), prefix + table));
            String select = "SELECT " + dialect.names(schema.columns()) + " FROM " + dialect.quote(schema.name());
            try (Rows rows = dialect.query(connection, schema.columns(), select)) {
                for (Object[] row = rows.next(); row != null; row = rows.next()) {
                    all.add(text(row));
                }
            }
        }
        return all;
    }

    private Connection connect() throws SQLException {
        return simulated == null ? database.connect() : simulated.connect();
    }

    private Producer producer() {
        Map<String, TableOptions> prefixed = new HashMap<>();
        options.forEach((table, given) -> prefixed.put(prefix + table, given));
        ProducerSettings settings = new ProducerSettings(
                "producer",
                database,
                new TableSelection(List.of(prefix + "*"), prefixed),
                new Template(ordering == Ordering.TABLE ? "{table}" : prefix + "ALL"),
                new TopicSettings(1, null, Map.of()),
                null,
                snapshots,
                snapshotRate,
                3,
                null,
                ordering);
        OracleCapture capture = new OracleCapture(settings, start, this::connect);
        // The producer's own connection would lead past the simulation.
        return new Producer(settings, Jdbc.proxy(Capture.class, (method, arguments) -> {
            try (Connection connection = connect()) {
                return method.invoke(
                        capture,
                        Stream.of(arguments)
                                .map(argument -> argument instanceof Connection ? connection : argument)
                                .toArray());
            }
        }));
    }
}
