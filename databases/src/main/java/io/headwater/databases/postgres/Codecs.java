package io.headwater.databases.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headwater.databases.Capacity;
import io.headwater.databases.NativeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the codec of a column of PostgreSQL. */
public final class Codecs {
    private static final byte JSONB_VERSION = 1;

    private static final Codec TEXT = new TextCodec(ColumnType.UNBOUNDED, false);

    private Codecs() {}

    public static Codec[] of(List<Column> columns) {
        return columns.stream().map(Codecs::of).toArray(Codec[]::new);
    }

    private static Codec of(Column column) {
        PostgresType type = PostgresType.of(column);
        Codec codec = binary(type, column.type());
        ColumnType stored = PostgresTypes.logical(type);
        if (stored.equals(ColumnType.INTERVAL)) {
            stored = new ColumnType.Elapsed(NativeType.parse(type.base().name()).sizeOr(6));
        }
        return codec != null ? codec : new TextFormCodec(stored, TextForms.parser(column), Literals.printer(column));
    }

    /** Null for a type that travels as its text. */
    static @Nullable Codec binary(PostgresType stored, ColumnType logical) {
        PostgresType base = stored.base();
        if (base.array() || base.kind() != PostgresType.Kind.PLAIN) {
            return !base.array() && base.kind() == PostgresType.Kind.ENUM ? TEXT : null;
        }
        NativeType type = NativeType.parse(base.name());
        return switch (type.name()) {
            case "boolean" -> new BooleanCodec();
            case "smallint" -> new IntegerCodec(Short.BYTES);
            case "integer" -> new IntegerCodec(Integer.BYTES);
            case "bigint" -> new IntegerCodec(Long.BYTES);
            case "numeric" -> new NumericCodec(type.size() == null ? Integer.MAX_VALUE : type.scaleOr(0));
            case "real", "double precision" -> new FloatCodec();
            case "character", "character varying", "text", "bpchar", "json", "citext" ->
                logical.valueClass() == String.class
                        ? new TextCodec(type.sizeOr(ColumnType.UNBOUNDED), false)
                        : new SpelledCodec(new TextCodec(type.sizeOr(ColumnType.UNBOUNDED), false), logical);
            case "money" -> new MoneyCodec(logical instanceof ColumnType.Decimal money ? money.scale() : 2);
            case "jsonb" -> new TextCodec(ColumnType.UNBOUNDED, true);
            case "bytea" -> new BytesCodec();
            case "date" -> new TimeCodecs.DateCodec();
            case "time without time zone" -> new TimeCodecs.TimeCodec(type.sizeOr(6));
            case "timestamp without time zone" -> new TimeCodecs.TimestampCodec(type.sizeOr(6), false);
            case "timestamp with time zone" -> new TimeCodecs.TimestampCodec(type.sizeOr(6), true);
            case "uuid" -> new UuidCodec();
            default -> null;
        };
    }

    /** The text of a value, in a field of the type text that the query or the writer converts. */
    record TextFormCodec(ColumnType stored, Function<String, Object> parser, Function<Object, String> printer)
            implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            return parser.apply((String) TEXT.read(bytes, offset, length));
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            Capacity.require(stored, value);
            TEXT.write(printer.apply(value), out);
        }
    }

    /** A value of another type in a column of text. */
    private record SpelledCodec(Codec text, ColumnType type) implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            return Values.parseOrSpecial(type, (String) text.read(bytes, offset, length));
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            text.write(Values.text(value), out);
        }
    }

    /** A count of the currency's smallest unit. */
    private record MoneyCodec(int scale) implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            return BigDecimal.valueOf(bytes.getLong(offset), scale);
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            long units = ((BigDecimal) value).movePointRight(scale).longValueExact();
            out.field(Long.BYTES).putLong(units);
        }
    }

    private static final class BooleanCodec implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            return bytes.get(offset) != 0;
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            out.field(1).put((byte) ((Boolean) value ? 1 : 0));
        }
    }

    private record IntegerCodec(int size) implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            return length == Long.BYTES
                    ? bytes.getLong(offset)
                    : length == Integer.BYTES ? (long) bytes.getInt(offset) : (long) bytes.getShort(offset);
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            long number = (Long) value;
            if (size == Long.BYTES) {
                out.field(size).putLong(number);
            } else if (size == Integer.BYTES && number == (int) number) {
                out.field(size).putInt((int) number);
            } else if (number == (short) number) {
                out.field(size).putShort((short) number);
            } else {
                throw new IllegalArgumentException("the number is out of range");
            }
        }
    }

    private static final class FloatCodec implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            if (length == Float.BYTES) {
                return bytes.getFloat(offset);
            }
            return bytes.getDouble(offset);
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            if (value instanceof Float single) {
                out.field(Float.BYTES).putFloat(single);
            } else {
                out.field(Double.BYTES).putDouble((Double) value);
            }
        }
    }

    /** A jsonb value is its text after a version byte. */
    private record TextCodec(int maxLength, boolean jsonb) implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            int skipped = jsonb ? 1 : 0;
            return new String(bytes.array(), bytes.arrayOffset() + offset + skipped, length - skipped, UTF_8);
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            String text = (String) value;
            if (text.indexOf(0) >= 0) {
                throw new IllegalArgumentException("the text has a NUL character at position " + (text.indexOf(0) + 1)
                        + ", which PostgreSQL cannot store");
            }
            // PostgreSQL itself would cut off spaces that are too many.
            if (maxLength != ColumnType.UNBOUNDED
                    && text.length() > maxLength
                    && text.codePointCount(0, text.length()) > maxLength) {
                throw new IllegalArgumentException("the text is too long");
            }
            byte[] bytes = text.getBytes(UTF_8);
            if (jsonb) {
                out.field(bytes.length + 1).put(JSONB_VERSION).put(bytes);
            } else {
                out.field(bytes);
            }
        }
    }

    private static final class BytesCodec implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            int start = bytes.arrayOffset() + Objects.checkFromIndexSize(offset, length, bytes.limit());
            return Arrays.copyOfRange(bytes.array(), start, start + length);
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            out.field((byte[]) value);
        }
    }

    private static final class UuidCodec implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            return new UUID(bytes.getLong(offset), bytes.getLong(offset + Long.BYTES));
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            UUID uuid = (UUID) value;
            out.field(2 * Long.BYTES).putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits());
        }
    }
}
