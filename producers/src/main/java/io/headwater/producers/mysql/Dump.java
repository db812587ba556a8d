package io.headwater.producers.mysql;

import io.headwater.databases.Database;
import io.headwater.databases.Sql;
import io.headwater.runtime.PassingFault;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Statement;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/**
 * The events that a server sends to a replica, read a little ahead by a thread of their own. They come over a connection
 * of the JDBC driver, so login and TLS are those of the URL.
 */
final class Dump implements AutoCloseable {
    /** The server's error when it does not have what was asked for. */
    static final int CANNOT_SEND = 1236;

    private static final int BYTES_AHEAD = 4 << 20;
    private static final int CHECKSUM = 4;
    private static final byte BY_OFFSET = 0x12;
    private static final byte BY_GTIDS = 0x1e;

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(BYTES_AHEAD);
    private final Thread thread;
    private volatile @Nullable Exception failure;
    private boolean checksums;

    /** Starts at a file's offset, or else after a set of transactions. */
    Dump(Database database, Place from, @Nullable Gtids after) throws SQLException {
        Connection connection = database.connect(Map.of("socketTimeout", "60000"));
        try {
            Sql.execute(connection, """
                    SET @master_binlog_checksum = @@global.binlog_checksum, @mariadb_slave_capability = 4,
                      @source_binlog_checksum = @@global.binlog_checksum, net_write_timeout = 3600,
                      @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000""");
            checksums = !Sql.text(connection, "SELECT @master_binlog_checksum").equals("NONE");
            if (after != null && after.isMariaDb()) {
                Sql.update(connection, "SET @slave_connect_state = ?", after.toString());
            }
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        Request request = new Request(command(from, after));
        thread = new Thread(() -> pump(connection, request), "binlog-" + database.name());
        thread.setDaemon(true);
        thread.start();
    }

    /** When one of the server's files was begun, in seconds. */
    static long created(Database database, String file) throws SQLException {
        try (Dump dump = new Dump(database, new Place(file, Place.FIRST_OFFSET), null)) {
            Event event;
            do {
                event = dump.await();
            } while (event.type() != Event.FORMAT);
            return event.seconds();
        }
    }

    /** Null if none came in that time. */
    @Nullable
    Event next(Duration wait) throws SQLException {
        Exception failed = failure;
        Event event;
        try {
            event = events.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PassingFault("Reading the binlog was interrupted.");
        }
        if (event != null) {
            room.release(weight(event));
        } else if (failed instanceof SQLException refused) {
            throw refused;
        } else if (failed instanceof RuntimeException unforeseen) {
            throw unforeseen;
        }
        return event;
    }

    /** The next event. The server sends one at least every second. */
    Event await() throws SQLException {
        while (true) {
            Event event = next(Duration.ofMillis(20));
            if (event != null) {
                return event;
            }
        }
    }

    boolean isDrained() {
        return events.isEmpty();
    }

    /** The connection ends with the next event, at the latest the next heartbeat. */
    @Override
    public void close() {
        thread.interrupt();
    }

    private void pump(Connection connection, Request request) {
        try (connection) {
            connection.unwrap(org.mariadb.jdbc.Connection.class).getClient().execute(request, false);
        } catch (SQLException | RuntimeException e) {
            failure = e;
        } catch (OutOfMemoryError e) {
            failure = new SQLException("An event of the binlog does not fit into memory. Raise -Xmx in JAVA_OPTS.");
        }
    }

    private static byte[] command(Place from, @Nullable Gtids after) {
        // The server ends an older connection that gave the same id, and real replicas have low ones.
        int serverId = ThreadLocalRandom.current().nextInt(1 << 24, Integer.MAX_VALUE);
        if (after == null || after.isMariaDb()) {
            byte[] file = (after == null ? from.file() : "").getBytes(StandardCharsets.UTF_8);
            byte[] command = new byte[11 + file.length];
            ByteBuffer out = Bytes.wrap(command).put(BY_OFFSET);
            out.putInt((int) (after == null ? from.offset() : Place.FIRST_OFFSET));
            out.putShort((short) 0).putInt(serverId).put(file);
            return command;
        }
        byte[] set = after.encoded();
        byte[] command = new byte[23 + set.length];
        ByteBuffer out = Bytes.wrap(command).put(BY_GTIDS);
        out.putShort((short) 4).putInt(serverId).putInt(0).putLong(Place.FIRST_OFFSET);
        out.putInt(set.length).put(set);
        return command;
    }

    private static int weight(Event event) {
        return Math.min(BYTES_AHEAD, 200 + event.body().capacity());
    }

    private Event verified(byte[] packet) {
        if (packet[1 + 4] == Event.FORMAT) {
            // It always has room for a checksum, and says just before it whether its file's events have one.
            checksums = packet[packet.length - CHECKSUM - 1] == 1;
            return Event.parse(packet, 1, packet.length - CHECKSUM);
        }
        int end = checksums ? packet.length - CHECKSUM : packet.length;
        Event event = Event.parse(packet, 1, end);
        if (checksums && event.hasRows()) {
            CRC32 sum = new CRC32();
            sum.update(packet, 1, end - 1);
            if ((int) sum.getValue() != Bytes.wrap(packet).getInt(end)) {
                throw new PassingFault("The binlog's event that ends at " + event.end() + " has a wrong checksum.");
            }
        }
        return event;
    }

    /** A command whose answer never ends. */
    private final class Request implements ClientMessage {
        private final byte[] command;

        Request(byte[] command) {
            this.command = command;
        }

        @Override
        public int encode(Writer writer, Context context) throws IOException {
            writer.initPacket();
            writer.writeBytes(command);
            writer.flush();
            return 1;
        }

        @Override
        public Completion readPacket(
                Statement statement,
                int fetchSize,
                long maxRows,
                int concurrency,
                int resultSetType,
                boolean closeOnCompletion,
                Reader reader,
                Writer writer,
                Context context,
                ExceptionFactory exceptions,
                ClosableLock lock,
                boolean trace,
                ClientMessage message,
                Consumer<String> redirect)
                throws IOException, SQLException {
            reader.setMaxAllowedPacket(Integer.MAX_VALUE);
            while (true) {
                byte[] packet = reader.readPacket(false);
                if (packet[0] != 0) {
                    throw ended(Bytes.wrap(packet));
                }
                Event event = verified(packet);
                try {
                    room.acquire(weight(event));
                } catch (InterruptedException e) {
                    throw new InterruptedIOException("closed");
                }
                events.add(event);
            }
        }

        private SQLException ended(ByteBuffer packet) {
            if (packet.get() != -1) {
                return new SQLException("The server has stopped sending its binlog.", "08S01");
            }
            int code = (int) Bytes.little(packet, 2);
            Bytes.skip(packet, "#HY000".length());
            // The errors that last are known by their codes. After any other, the producer connects again.
            return new SQLException(Bytes.text(packet, packet.remaining()), "08S01", code);
        }
    }
}
