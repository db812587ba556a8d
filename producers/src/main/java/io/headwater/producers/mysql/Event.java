package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.event.ByteArrayEventData;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import java.nio.ByteBuffer;

/**
 * One event of the binlog.
 *
 * @param compressed whether MariaDB has compressed its statement or its rows
 * @param seconds when it was written
 * @param end the lowest 32 bits of the offset that follows it; 0 if it is not in the file at this place
 */
record Event(EventType type, boolean compressed, long seconds, long serverId, long end, EventData data) {
    static final int TABLE_ID_BYTES = 6;

    private static final byte[] NONE = {};

    /** What a rows event does. */
    enum Action {
        INSERT,
        UPDATE,
        DELETE
    }

    /** What follows the header, if {@link Events} has left it to be read later. */
    byte[] bytes() {
        return data instanceof ByteArrayEventData raw ? raw.getData() : NONE;
    }

    ByteBuffer body() {
        return Bytes.wrap(bytes());
    }

    /** Of a table map, or of the rows that follow it. */
    long tableId() {
        return Bytes.little(body(), TABLE_ID_BYTES);
    }

    /** Where a rotation leads. */
    Place rotation() {
        RotateEventData next = (RotateEventData) data;
        return new Place(next.getBinlogFilename(), next.getBinlogPosition());
    }

    /** Whether it names the transaction that it begins. */
    boolean isGtid() {
        return switch (type) {
            case GTID, ANONYMOUS_GTID, GTID_TAGGED, MARIADB_GTID -> true;
            default -> false;
        };
    }

    boolean hasRows() {
        return EventType.isRowMutation(type) || isPartial();
    }

    /** Whether it has only the changed parts of JSON values. */
    boolean isPartial() {
        return type == EventType.PARTIAL_UPDATE_ROWS_EVENT;
    }

    Action action() {
        return EventType.isWrite(type) ? Action.INSERT : EventType.isDelete(type) ? Action.DELETE : Action.UPDATE;
    }

    /** Whether it is a rows event of the second version. */
    boolean hasExtraData() {
        return type != EventType.WRITE_ROWS && type != EventType.UPDATE_ROWS && type != EventType.DELETE_ROWS;
    }
}
