package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.FormatDescriptionEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ByteArrayEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.headwater.runtime.PassingFault;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The binlog library's reader of events. Statements, table maps and rows stay bytes, since what they mean depends on the
 * tables' definitions at their place in the log, and those of other tables are never decoded.
 */
final class Events extends EventDeserializer {
    /** The CRC-32 of any bytes that end in the CRC-32 of the rest. */
    private static final long SOUND = 0x2144df1cL;

    private static final Set<EventType> DECODED = EnumSet.of(
            EventType.FORMAT_DESCRIPTION,
            EventType.ROTATE,
            EventType.GTID,
            EventType.ANONYMOUS_GTID,
            EventType.GTID_TAGGED,
            EventType.MARIADB_GTID,
            EventType.XA_PREPARE);

    private final Headers headers;
    private final CRC32 sum = new CRC32();
    private boolean checksums;

    Events() {
        this(new Headers());
    }

    private Events(Headers headers) {
        super(headers, new ByteArrayEventDataDeserializer());
        this.headers = headers;
        setEventDataDeserializer(EventType.ANONYMOUS_GTID, new GtidEventDataDeserializer());
    }

    /** The library passes over checksums, so they are added up on the way. */
    @Override
    public com.github.shyiko.mysql.binlog.event.@Nullable Event nextEvent(ByteArrayInputStream in) throws IOException {
        sum.reset();
        return super.nextEvent(checksums ? new ByteArrayInputStream(new CheckedInputStream(in, sum)) : in);
    }

    /** Takes the one that was read last. */
    Event verified(com.github.shyiko.mysql.binlog.event.Event last) {
        EventHeaderV4 header = last.getHeader();
        Event event = new Event(
                headers.type,
                headers.compressed,
                header.getTimestamp() / 1000,
                header.getServerId(),
                header.getNextPosition(),
                last.getData());
        if (event.data() instanceof FormatDescriptionEventData format) {
            checksums = format.getChecksumType() == ChecksumType.CRC32;
        } else if (checksums && event.hasRows() && sum.getValue() != SOUND) {
            throw new PassingFault("The binlog's event that ends at " + event.end() + " has a wrong checksum.");
        }
        return event;
    }

    /** Keeps the last event's type, and hides it from the library where that is not to decode it. */
    private static final class Headers extends EventHeaderV4Deserializer {
        private static final int LENGTH = 19;
        private static final int TYPE_AT = 4;

        /** The library does not know MariaDB's compressed events. From this type on, they stand for the plain ones. */
        private static final int FIRST_COMPRESSED = 165;

        private static final byte[] PLAIN = {2, 23, 24, 25, 30, 31, 32};

        EventType type = EventType.UNKNOWN;
        boolean compressed;

        @Override
        public EventHeaderV4 deserialize(ByteArrayInputStream in) throws IOException {
            byte[] bytes = in.read(LENGTH);
            int index = (bytes[TYPE_AT] & 0xff) - FIRST_COMPRESSED;
            compressed = index >= 0 && index < PLAIN.length;
            bytes[TYPE_AT] = compressed ? PLAIN[index] : bytes[TYPE_AT];
            EventHeaderV4 header = super.deserialize(new ByteArrayInputStream(bytes));
            type = header.getEventType();
            header.setEventType(DECODED.contains(type) ? type : EventType.UNKNOWN);
            return header;
        }
    }
}
