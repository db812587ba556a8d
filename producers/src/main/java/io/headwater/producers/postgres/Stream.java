package io.headwater.producers.postgres;

import io.headwater.databases.Database;
import io.headwater.databases.postgres.PacedSockets;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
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

    /** Begins with the first transaction that commits at or after {@code from}. The name is the slot's and the publication's. */
    Stream(Database database, String name, long from) throws SQLException {
        connection = database.connect(Map.of(
                "replication", "database", "preferQueryMode", "simple", "socketFactory", PacedSockets.class.getName()));
        try {
            stream = connection
                    .unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName(name)
                    .withSlotOption("proto_version", 1)
                    .withSlotOption("publication_names", name)
                    .withSlotOption("binary", true)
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
