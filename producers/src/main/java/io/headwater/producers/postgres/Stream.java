package io.headwater.producers.postgres;

import io.headwater.databases.Database;
import io.headwater.databases.Sql;
import io.headwater.databases.postgres.PacedSockets;
import io.headwater.databases.postgres.PostgresCatalog;
import io.headwater.databases.postgres.TextForms;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** The replication connection: pgoutput's messages one way, confirmations the other. */
final class Stream implements AutoCloseable {
    private final Connection connection;
    private final PGReplicationStream stream;

    /**
     * Begins with the first transaction that commits at or after {@code from}. The name is the slot's and the
     * publication's. The server sends either all values as text or none.
     */
    Stream(Database database, String name, long from, boolean asText) throws SQLException {
        connection = database.connect(Map.of(
                "replication", "database", "preferQueryMode", "simple", "socketFactory", PacedSockets.class.getName()));
        try {
            Succession.join(connection, name);
            stream = connection
                    .unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName(name)
                    .withSlotOption("proto_version", 1)
                    .withSlotOption("publication_names", name)
                    .withSlotOption("binary", !asText)
                    .withSlotOption("messages", true)
                    .withStartPosition(LogSequenceNumber.valueOf(from))
                    .withStatusInterval(1, TimeUnit.SECONDS)
                    // The driver would confirm positions that Kafka does not have.
                    .withAutomaticFlush(false)
                    .start();
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Whether a published table has a type that travels as its text. */
    static boolean needsText(Connection connection, String publication) throws SQLException {
        String types = """
                SELECT DISTINCT atttypid::int8 FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid
                JOIN pg_attribute ON attrelid = r.prrelid AND attnum > 0 AND NOT attisdropped WHERE pubname = ?""";
        long[] oids = Sql.list(connection, types, row -> row.getLong(1), publication).stream()
                .mapToLong(oid -> oid)
                .toArray();
        int[] modifiers = new int[oids.length];
        Arrays.fill(modifiers, -1);
        return PostgresCatalog.types(connection, oids, modifiers).stream().anyMatch(TextForms::needed);
    }

    /** The next message; null if none comes within a millisecond. */
    @Nullable
    ByteBuffer next() throws SQLException {
        return stream.readPending();
    }

    /** Between transactions: all that committed before this position has been received. */
    long received() {
        return stream.getLastReceiveLSN().asLong();
    }

    /** Lets the server forget the log before this position. */
    void confirm(long position) throws SQLException {
        stream.setFlushedLSN(LogSequenceNumber.valueOf(position));
        stream.setAppliedLSN(LogSequenceNumber.valueOf(position));
        stream.forceUpdateStatus();
    }

    /** Ending the stream politely would first read all that the server has on its way. */
    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
