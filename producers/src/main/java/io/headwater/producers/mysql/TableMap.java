package io.headwater.producers.mysql;

import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** How the rows that follow in the log are stored. It has no names of columns, signs, character sets or labels. */
record TableMap(TableName name, List<Slot> slots) {
    /** A way to store values. */
    enum Kind {
        INTEGER,
        YEAR,
        FLOAT,
        DOUBLE,
        DECIMAL,
        BIT,
        DATE,
        TIME,
        DATETIME,
        TIMESTAMP,
        OLD_TIME,
        OLD_DATETIME,
        OLD_TIMESTAMP,
        ENUM,
        SET,
        STRING,
        COMPRESSED,
        JSON,
        GEOMETRY
    }

    /**
     * One column.
     *
     * @param width the bytes of a value, or if {@code varying} those of the length before it
     * @param size a decimal's precision, or the most bytes of a CHAR or BINARY
     * @param scale a decimal's, or a time's fraction digits
     */
    record Slot(Kind kind, int width, boolean varying, int size, int scale, boolean nullable) {
        /** Reads the length of the value that follows, in bytes. */
        int length(ByteBuffer in) {
            return varying ? (int) Bytes.little(in, width) : width;
        }
    }

    /** Reads the name, after the table's id and the flags. */
    static TableName name(ByteBuffer in) {
        String database = Bytes.text(in, in.get() & 0xff);
        in.get();
        String table = Bytes.text(in, in.get() & 0xff);
        in.get();
        return new TableName(database, table);
    }

    /** Reads what follows the name. */
    static TableMap parse(TableName name, ByteBuffer in) {
        byte[] types = Bytes.take(in, (int) Bytes.packed(in));
        ByteBuffer details = Bytes.wrap(Bytes.take(in, (int) Bytes.packed(in)));
        BitSet nullable = BitSet.valueOf(Bytes.take(in, (types.length + 7) / 8));
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            slots.add(slot(name, types[i] & 0xff, details, nullable.get(i)));
        }
        return new TableMap(name, slots);
    }

    private static Slot slot(TableName table, int type, ByteBuffer details, boolean nullable) {
        return switch (type) {
            case 1, 2 -> fixed(Kind.INTEGER, type, nullable);
            case 9 -> fixed(Kind.INTEGER, 3, nullable);
            case 3 -> fixed(Kind.INTEGER, 4, nullable);
            case 8 -> fixed(Kind.INTEGER, 8, nullable);
            case 13 -> fixed(Kind.YEAR, 1, nullable);
            case 4 -> fixed(Kind.FLOAT, details.get(), nullable);
            case 5 -> fixed(Kind.DOUBLE, details.get(), nullable);
            case 16 -> fixed(Kind.BIT, Integer.signum(details.get()) + details.get(), nullable);
            case 10, 14 -> fixed(Kind.DATE, 3, nullable);
            case 7 -> fixed(Kind.OLD_TIMESTAMP, 4, nullable);
            case 11 -> fixed(Kind.OLD_TIME, 3, nullable);
            case 12 -> fixed(Kind.OLD_DATETIME, 8, nullable);
            case 17 -> time(Kind.TIMESTAMP, 4, details.get(), nullable);
            case 18 -> time(Kind.DATETIME, 5, details.get(), nullable);
            case 19 -> time(Kind.TIME, 3, details.get(), nullable);
            case 246 -> decimal(details.get(), details.get(), nullable);
            case 15, 253 -> varying(Kind.STRING, Bytes.little(details, 2) > 255 ? 2 : 1, nullable);
            case 141 -> varying(Kind.COMPRESSED, Bytes.little(details, 2) > 255 ? 2 : 1, nullable);
            case 242, 252 -> varying(Kind.STRING, details.get(), nullable);
            case 140 -> varying(Kind.COMPRESSED, details.get(), nullable);
            case 245 -> varying(Kind.JSON, details.get(), nullable);
            case 255 -> varying(Kind.GEOMETRY, details.get(), nullable);
            case 254 -> string(details.get() & 0xff, details.get() & 0xff, nullable);
            case 20 -> array(table, details, nullable);
            default ->
                throw new HeadwaterException("Cannot read " + table + " from the binlog: it has a column of the type "
                        + type + ", which this version of Headwater does not know. Upgrade Headwater.");
        };
    }

    private static Slot fixed(Kind kind, int width, boolean nullable) {
        return new Slot(kind, width, false, 0, 0, nullable);
    }

    private static Slot varying(Kind kind, int width, boolean nullable) {
        return new Slot(kind, width, true, 0, 0, nullable);
    }

    private static Slot time(Kind kind, int width, int digits, boolean nullable) {
        return new Slot(kind, width + (digits + 1) / 2, false, 0, digits, nullable);
    }

    private static Slot decimal(int precision, int scale, boolean nullable) {
        return new Slot(Kind.DECIMAL, Decimals.width(precision, scale), false, precision, scale, nullable);
    }

    /** ENUM and SET are logged as CHAR, and a long CHAR keeps two bits of its length in the real type's byte. */
    private static Slot string(int realType, int length, boolean nullable) {
        if (realType == 247 || realType == 248) {
            return fixed(realType == 247 ? Kind.ENUM : Kind.SET, length, nullable);
        }
        int size = length | ((realType & 0x30) ^ 0x30) << 4;
        return new Slot(Kind.STRING, size > 255 ? 2 : 1, true, size, 0, nullable);
    }

    /** The hidden column of one of MySQL's multi-valued indexes. */
    private static Slot array(TableName table, ByteBuffer details, boolean nullable) {
        int element = details.get() & 0xff;
        if (element == 15) {
            Bytes.skip(details, 3);
        } else {
            slot(table, element, details, nullable);
        }
        return varying(Kind.JSON, 4, nullable);
    }
}
