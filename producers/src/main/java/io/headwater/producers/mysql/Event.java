package io.headwater.producers.mysql;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One event of the binlog.
 *
 * @param seconds when it was written
 * @param end the lowest 32 bits of the offset that follows it; 0 if it is not in the file at this place
 * @param body what follows the header, without the checksum
 */
record Event(int type, long seconds, long serverId, long end, ByteBuffer body) {
    static final int HEADER = 19;
    static final int SIZE_AT = 9;

    static final int QUERY = 2;
    static final int ROTATE = 4;
    static final int FORMAT = 15;
    static final int XID = 16;
    static final int LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int XA_PREPARE = 38;
    static final int PARTIAL_UPDATE = 39;
    static final int PAYLOAD = 40;
    static final int HEARTBEAT_V2 = 41;
    static final int TAGGED_GTID = 42;
    static final int MARIADB_GTID = 162;
    static final int COMPRESSED_QUERY = 165;

    /** What a rows event does. */
    enum Action {
        INSERT,
        UPDATE,
        DELETE
    }

    static Event parse(byte[] bytes, int from, int to) {
        ByteBuffer in = Bytes.wrap(bytes);
        return new Event(
                bytes[from + 4] & 0xff,
                Integer.toUnsignedLong(in.getInt(from)),
                Integer.toUnsignedLong(in.getInt(from + 5)),
                Integer.toUnsignedLong(in.getInt(from + 13)),
                in.slice(from + HEADER, to - from - HEADER).order(ByteOrder.LITTLE_ENDIAN));
    }

    /** Where a rotation leads. */
    Place rotation() {
        return new Place(Bytes.text(body.position(Long.BYTES), body.remaining()), body.getLong(0));
    }

    /** Whether it names the transaction that it begins. */
    boolean isGtid() {
        return type == GTID || type == ANONYMOUS_GTID || type == TAGGED_GTID || type == MARIADB_GTID;
    }

    boolean hasRows() {
        return (type >= 23 && type <= 25) || hasExtraData() || isCompressedRows();
    }

    Action action() {
        int first = isCompressedRows() ? 166 : type >= 30 ? 30 : 23;
        return type == PARTIAL_UPDATE ? Action.UPDATE : Action.values()[(type - first) % 3];
    }

    /** Whether it is a rows event of the second version. */
    boolean hasExtraData() {
        return (type >= 30 && type <= 32) || type == PARTIAL_UPDATE || (type >= 169 && type <= 171);
    }

    boolean isCompressedRows() {
        return type >= 166 && type <= 171;
    }
}
