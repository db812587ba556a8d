package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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

    /** Takes the body of a table map event. A column that cannot be read is refused only if its slots are asked for. */
    static Logged read(byte[] event) {
        Types in = new Types(event);
        try {
            return new Logged(event, new TableMapEventDataDeserializer().deserialize(in), in.logged);
        } catch (IOException e) {
            throw new HeadwaterException("Cannot read a table map of the binlog: " + e.getMessage() + ".", e);
        }
    }

    /** A map as the library has read it. */
    static final class Logged {
        final TableName name;
        private final TableMapEventData data;
        final byte[] event;
        private final byte[] types;
        private @Nullable TableMap map;

        private Logged(byte[] event, TableMapEventData data, byte[] types) {
            this.event = event;
            this.name = new TableName(data.getDatabase(), data.getTable());
            this.data = data;
            this.types = types;
        }

        /** It ends at the hidden column of a multi-valued index, which comes after all that users see. */
        TableMap map() {
            if (map != null) {
                return map;
            }
            List<Slot> slots = new ArrayList<>();
            for (int i = 0; i < types.length && types[i] != Types.TYPED_ARRAY; i++) {
                slots.add(slot(
                        name,
                        types[i],
                        data.getColumnMetadata()[i],
                        data.getColumnNullability().get(i)));
            }
            map = new TableMap(name, slots);
            return map;
        }
    }

    /** The library fails on a type that it does not know, so it is shown one whose details are as long. */
    private static final class Types extends Utf8Input {
        static final byte TYPED_ARRAY = 20;
        static final byte COMPRESSED_BLOB = (byte) 140;
        static final byte COMPRESSED_VARCHAR = (byte) 141;

        byte[] logged = {};
        private int detailsEnd;

        Types(byte[] event) {
            super(event);
        }

        /** The first bytes that it asks for are the types. */
        @Override
        public byte[] read(int length) throws IOException {
            byte[] bytes = super.read(length);
            if (logged.length == 0) {
                logged = bytes.clone();
                for (int i = 0; i < length; i++) {
                    bytes[i] = (byte) known(logged[i]).getCode();
                }
            }
            return bytes;
        }

        /** The last such number is the length of the types' details. */
        @Override
        public int readPackedInteger() throws IOException {
            int number = super.readPackedInteger();
            detailsEnd = getPosition() + number;
            return number;
        }

        /** Which columns are nullable follows the details, of which those of unknown types have not been read. */
        @Override
        public BitSet readBitSet(int length, boolean bigEndian) throws IOException {
            fastSkip(detailsEnd - getPosition());
            return super.readBitSet(length, bigEndian);
        }

        /** What binlog_row_metadata adds is of no use, since by default it is not there. */
        @Override
        public int available() {
            return 0;
        }

        /** The type of NULL, which no column has, stands for all others. */
        static ColumnType known(byte type) {
            return switch (type) {
                case COMPRESSED_BLOB -> ColumnType.BLOB;
                case COMPRESSED_VARCHAR -> ColumnType.VARCHAR;
                default -> Objects.requireNonNullElse(ColumnType.byCode(type & 0xff), ColumnType.NULL);
            };
        }
    }

    private static Slot slot(TableName table, byte type, int detail, boolean nullable) {
        Kind text = type == Types.COMPRESSED_BLOB || type == Types.COMPRESSED_VARCHAR ? Kind.COMPRESSED : Kind.STRING;
        return switch (Types.known(type)) {
            case TINY -> fixed(Kind.INTEGER, 1, nullable);
            case SHORT -> fixed(Kind.INTEGER, 2, nullable);
            case INT24 -> fixed(Kind.INTEGER, 3, nullable);
            case LONG -> fixed(Kind.INTEGER, 4, nullable);
            case LONGLONG -> fixed(Kind.INTEGER, 8, nullable);
            case YEAR -> fixed(Kind.YEAR, 1, nullable);
            case FLOAT -> fixed(Kind.FLOAT, detail, nullable);
            case DOUBLE -> fixed(Kind.DOUBLE, detail, nullable);
            case BIT -> fixed(Kind.BIT, Integer.signum(detail & 0xff) + (detail >> 8), nullable);
            case DATE, NEWDATE -> fixed(Kind.DATE, 3, nullable);
            case TIMESTAMP -> fixed(Kind.OLD_TIMESTAMP, 4, nullable);
            case TIME -> fixed(Kind.OLD_TIME, 3, nullable);
            case DATETIME -> fixed(Kind.OLD_DATETIME, 8, nullable);
            case TIMESTAMP_V2 -> time(Kind.TIMESTAMP, 4, detail, nullable);
            case DATETIME_V2 -> time(Kind.DATETIME, 5, detail, nullable);
            case TIME_V2 -> time(Kind.TIME, 3, detail, nullable);
            case NEWDECIMAL -> decimal(detail & 0xff, detail >> 8, nullable);
            case VARCHAR -> varying(text, detail > 255 ? 2 : 1, nullable);
            case BLOB, VECTOR -> varying(text, detail, nullable);
            case JSON -> varying(Kind.JSON, detail, nullable);
            case GEOMETRY -> varying(Kind.GEOMETRY, detail, nullable);
            case STRING -> string(detail >> 8, detail & 0xff, nullable);
            default ->
                throw new HeadwaterException("Cannot read " + table + " from the binlog: it has a column of the type "
                        + (type & 0xff) + ", which this version of Headwater does not know. Upgrade Headwater.");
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

    /** On each side of the point, nine digits take four bytes, and the rest one byte for two. */
    private static Slot decimal(int precision, int scale, boolean nullable) {
        int width = IntStream.of(precision - scale, scale)
                .map(digits -> digits / 9 * 4 + (digits % 9 + 1) / 2)
                .sum();
        return new Slot(Kind.DECIMAL, width, false, precision, scale, nullable);
    }

    /** ENUM and SET are logged as CHAR, and a long CHAR keeps two bits of its length in the real type's byte. */
    private static Slot string(int realType, int length, boolean nullable) {
        if (realType == ColumnType.ENUM.getCode() || realType == ColumnType.SET.getCode()) {
            return fixed(realType == ColumnType.ENUM.getCode() ? Kind.ENUM : Kind.SET, length, nullable);
        }
        int size = length | ((realType & 0x30) ^ 0x30) << 4;
        return new Slot(Kind.STRING, size > 255 ? 2 : 1, true, size, 0, nullable);
    }
}
