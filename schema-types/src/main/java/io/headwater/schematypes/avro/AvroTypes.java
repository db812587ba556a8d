package io.headwater.schematypes.avro;

import static io.headwater.schematypes.ColumnType.UNBOUNDED;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Array;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Bits;
import io.headwater.schematypes.ColumnType.Bool;
import io.headwater.schematypes.ColumnType.Choice;
import io.headwater.schematypes.ColumnType.Date;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Float32;
import io.headwater.schematypes.ColumnType.Float64;
import io.headwater.schematypes.ColumnType.Geometry;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Numeric;
import io.headwater.schematypes.ColumnType.Other;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Time;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.ColumnType.Uuid;
import io.headwater.schematypes.ColumnType.ZonedTime;
import io.headwater.schematypes.ColumnType.ZonedTimestamp;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Type;
import org.apache.avro.io.Decoder;

/** Column types as Avro logical types, both ways. docs/types.md specifies them. */
final class AvroTypes {
    private static final String LOGICAL_TYPE = "logicalType";
    private static final String LENGTH = "length";
    private static final String DIGITS = "digits";
    private static final String LABELS = "labels";
    private static final String ELEMENT = "element";
    private static final String TYPE_NAME = "typeName";
    private static final int MICROS = 6;
    private static final int LARGEST_FIXED = 16 << 20;

    private AvroTypes() {}

    static Schema schema(ColumnType type) {
        if (type instanceof Bool) {
            return Schema.create(Type.BOOLEAN);
        } else if (type instanceof Int integer) {
            return integerSchema(integer);
        } else if (type instanceof Decimal decimal) {
            Schema schema = logical(Type.BYTES, "decimal", "precision", decimal.precision());
            schema.addProp("scale", decimal.scale());
            return schema;
        } else if (type instanceof Numeric) {
            return logical(Type.STRING, "NUMERIC");
        } else if (type instanceof Float32) {
            return Schema.create(Type.FLOAT);
        } else if (type instanceof Float64) {
            return Schema.create(Type.DOUBLE);
        } else if (type instanceof Text text) {
            return sized(Type.STRING, text.name(), text.length());
        } else if (type instanceof Binary binary) {
            return sized(Type.BYTES, binary.name(), binary.length());
        } else if (type instanceof Date) {
            return logical(Type.INT, "date");
        } else if (type instanceof Time time) {
            return timeSchema("time-micros", "TIME", time.digits());
        } else if (type instanceof Timestamp timestamp) {
            return timeSchema("local-timestamp-micros", "TIMESTAMP", timestamp.digits());
        } else if (type instanceof Moment moment) {
            return timeSchema("timestamp-micros", "TIMESTAMPTZ", moment.digits());
        } else if (type instanceof Uuid) {
            return logical(Type.STRING, "uuid");
        } else if (type instanceof ZonedTime time) {
            return logical(Type.STRING, "OFFSET_TIME", DIGITS, time.digits());
        } else if (type instanceof ZonedTimestamp timestamp) {
            return logical(Type.STRING, "OFFSET_TIMESTAMP", DIGITS, timestamp.digits());
        } else if (type instanceof Elapsed elapsed) {
            return logical(Type.STRING, "DURATION", DIGITS, elapsed.digits());
        } else if (type instanceof Geometry) {
            return logical(Type.BYTES, "GEOMETRY");
        } else if (type instanceof Bits bits) {
            return sized(Type.STRING, bits.fixed() ? "BIT" : "VARBIT", bits.length());
        } else if (type instanceof Choice choice) {
            return logical(Type.STRING, choice.many() ? "SET" : "ENUM", LABELS, choice.labels());
        } else if (type instanceof Array array) {
            Schema element = schema(array.element());
            Map<String, Object> json = new LinkedHashMap<>(Map.of("type", element.getName()));
            json.putAll(element.getObjectProps());
            return logical(Type.STRING, "ARRAY", ELEMENT, json);
        } else if (type instanceof Other other) {
            return logical(Type.STRING, "OTHER", TYPE_NAME, other.name());
        }
        return logical(Type.STRING, type.toString());
    }

    /** As Avro's specification asks, a logical type that is unknown here counts as the type that it annotates. */
    static AvroType of(Schema schema) {
        String logical = Objects.requireNonNullElse(schema.getProp(LOGICAL_TYPE), "");
        return switch (schema.getType()) {
            case BOOLEAN ->
                new AvroType(ColumnType.BOOLEAN, Decoder::readBoolean, (v, out) -> out.writeBoolean((Boolean) v));
            case INT, LONG -> whole(schema, logical);
            case FLOAT -> new AvroType(ColumnType.REAL, Decoder::readFloat, (v, out) -> out.writeFloat((Float) v));
            case DOUBLE ->
                new AvroType(ColumnType.DOUBLE, Decoder::readDouble, (v, out) -> out.writeDouble((Double) v));
            case STRING -> string(schema, logical);
            case BYTES -> bytes(schema, logical);
            case FIXED -> fixed(schema, logical);
            case ENUM -> enumeration(schema);
            default ->
                throw new HeadwaterException(
                        "its Avro type, " + schema.getType().getName() + ", is not supported");
        };
    }

    private static Schema integerSchema(Int integer) {
        Type base = integer.signedBits() > 32 ? Type.LONG : Type.INT;
        if (integer.unsigned() || integer.bits() == 24) {
            return logical(base, integer.unsigned() ? "UNSIGNED" : "SIGNED", "bits", integer.bits());
        }
        return integer.bits() >= 32 ? Schema.create(base) : logical(base, integer.bits() == 8 ? "BYTE" : "SHORT");
    }

    /** A long of nanoseconds ends in 2262, so anything finer than microseconds is ISO 8601 text. */
    private static Schema timeSchema(String micros, String text, int digits) {
        return digits <= MICROS
                ? logical(Type.LONG, micros, DIGITS, digits)
                : logical(Type.STRING, text, DIGITS, digits);
    }

    private static AvroType whole(Schema schema, String logical) {
        return switch (logical) {
            case "date" ->
                new AvroType(
                        ColumnType.DATE,
                        in -> LocalDate.ofEpochDay(in.readInt()),
                        (v, out) -> out.writeInt(Math.toIntExact(((LocalDate) v).toEpochDay())));
            case "time-millis", "time-micros" -> time(schema, Ticks.of(logical));
            case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> moment(schema, Ticks.of(logical));
            case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
                timestamp(schema, Ticks.of(logical));
            case "BYTE" -> integer(new Int(8, false));
            case "SHORT" -> integer(new Int(16, false));
            case "SIGNED", "UNSIGNED" -> integer(new Int(number(schema, "bits", 0), logical.equals("UNSIGNED")));
            default -> integer(new Int(schema.getType() == Type.INT ? 32 : 64, false));
        };
    }

    /** Avro's int and long are the same on the wire. */
    private static AvroType integer(Int type) {
        long min = type.min();
        long max = type.max();
        return new AvroType(type, Decoder::readLong, (v, out) -> {
            long value = v instanceof Integer small ? small : (Long) v;
            if (value < min || value > max) {
                throw new ArithmeticException("out of range");
            }
            out.writeLong(value);
        });
    }

    private static AvroType time(Schema schema, Ticks ticks) {
        return new AvroType(
                new Time(number(schema, DIGITS, ticks.digits())),
                in -> LocalTime.ofNanoOfDay(in.readLong() * ticks.nanosEach()),
                (v, out) -> out.writeLong(ticks.count(((LocalTime) v).toSecondOfDay(), ((LocalTime) v).getNano())));
    }

    private static AvroType timestamp(Schema schema, Ticks ticks) {
        return new AvroType(
                new Timestamp(number(schema, DIGITS, ticks.digits())),
                in -> {
                    long count = in.readLong();
                    return LocalDateTime.ofEpochSecond(ticks.seconds(count), ticks.nanos(count), ZoneOffset.UTC);
                },
                (v, out) -> {
                    LocalDateTime value = (LocalDateTime) v;
                    out.writeLong(ticks.count(value.toEpochSecond(ZoneOffset.UTC), value.getNano()));
                });
    }

    private static AvroType moment(Schema schema, Ticks ticks) {
        return new AvroType(
                new Moment(number(schema, DIGITS, ticks.digits())),
                in -> ticks.instant(in.readLong()),
                (v, out) -> out.writeLong(ticks.count((Instant) v)));
    }

    private static AvroType string(Schema schema, String logical) {
        int length = number(schema, LENGTH, number(schema, "maxLength", UNBOUNDED));
        ColumnType type = switch (logical) {
            case "VARCHAR", "varchar" -> new Text(length, false, false);
            case "NVARCHAR" -> new Text(length, false, true);
            case "CHAR", "char" -> new Text(length, true, false);
            case "NCHAR" -> new Text(length, true, true);
            case "NCLOB" -> new Text(UNBOUNDED, false, true);
            case "NUMERIC" -> ColumnType.NUMERIC;
            case "TIME" -> new Time(number(schema, DIGITS, 9));
            case "TIMESTAMP" -> new Timestamp(number(schema, DIGITS, 9));
            case "TIMESTAMPTZ" -> new Moment(number(schema, DIGITS, 9));
            case "uuid" -> ColumnType.UUID;
            case "JSON" -> ColumnType.JSON;
            case "XML" -> ColumnType.XML;
            case "INTERVAL" -> ColumnType.INTERVAL;
            case "OFFSET_TIME" -> new ZonedTime(number(schema, DIGITS, 9));
            case "OFFSET_TIMESTAMP" -> new ZonedTimestamp(number(schema, DIGITS, 9));
            case "DURATION" -> new Elapsed(number(schema, DIGITS, 9));
            case "BIT", "VARBIT" -> new Bits(length, logical.equals("BIT"));
            case "ENUM", "SET" ->
                schema.getObjectProp(LABELS) instanceof List<?> labels
                        ? new Choice(labels.stream().map(String::valueOf).toList(), logical.equals("SET"))
                        : ColumnType.TEXT;
            case "ARRAY" -> schema.getObjectProp(ELEMENT) instanceof Map<?, ?> json ? array(json) : ColumnType.JSON;
            case "OTHER" -> new Other(Objects.requireNonNullElse(schema.getProp(TYPE_NAME), ""));
            default -> ColumnType.TEXT;
        };
        Class<?> valueClass = type.valueClass();
        if (valueClass == String.class) {
            return new AvroType(type, Decoder::readString, (v, out) -> out.writeString((String) v));
        }
        return new AvroType(
                type,
                in -> Values.parse(type, in.readString()),
                (v, out) -> out.writeString(Values.text(valueClass.cast(v))));
    }

    private static Array array(Map<?, ?> element) {
        Schema schema;
        try {
            schema = new Schema.Parser()
                    .parse(new ObjectMapper().valueToTree(element).toString());
        } catch (RuntimeException e) {
            throw new HeadwaterException("its Avro property " + ELEMENT + " is not a schema", e);
        }
        return new Array(of(schema).type());
    }

    private static AvroType bytes(Schema schema, String logical) {
        if (!logical.equals("decimal")) {
            ColumnType type = logical.equals("GEOMETRY")
                    ? ColumnType.GEOMETRY
                    : new Binary(number(schema, LENGTH, UNBOUNDED), logical.equals("BINARY"));
            return new AvroType(type, AvroTypes::readBytes, (v, out) -> out.writeBytes((byte[]) v));
        }
        Decimal type = decimal(schema);
        return new AvroType(type, in -> decimal(readBytes(in), type), (v, out) -> {
            BigDecimal value = ((BigDecimal) v).setScale(type.scale());
            if (value.precision() > type.precision()) {
                throw new ArithmeticException("too many digits");
            }
            out.writeBytes(value.unscaledValue().toByteArray());
        });
    }

    private static AvroType fixed(Schema schema, String logical) {
        int size = schema.getFixedSize();
        if (size > LARGEST_FIXED) {
            throw new HeadwaterException("its fixed size is above " + (LARGEST_FIXED >> 20) + " MiB");
        }
        if (logical.equals("decimal")) {
            Decimal type = decimal(schema);
            return AvroType.readOnly(type, schema, in -> decimal(readFixed(in, size), type));
        }
        return AvroType.readOnly(new Binary(size, true), schema, in -> readFixed(in, size));
    }

    private static AvroType enumeration(Schema schema) {
        List<String> symbols = schema.getEnumSymbols();
        int longest = symbols.stream().mapToInt(String::length).max().orElse(1);
        return AvroType.readOnly(ColumnType.varchar(longest), schema, in -> symbols.get(in.readEnum()));
    }

    private static Decimal decimal(Schema schema) {
        int precision = number(schema, "precision", 0);
        if (precision > Values.MAX_DIGITS) {
            throw new HeadwaterException("its precision is above " + Values.MAX_DIGITS);
        }
        return new Decimal(precision, number(schema, "scale", 0));
    }

    private static BigDecimal decimal(byte[] unscaled, Decimal type) {
        if (unscaled.length > Values.MAX_DIGITS / 2) {
            throw new HeadwaterException("a number has more than " + Values.MAX_DIGITS + " digits");
        }
        if (unscaled.length == 0 || unscaled.length > Long.BYTES) {
            return new BigDecimal(new BigInteger(unscaled), type.scale());
        }
        long value = unscaled[0];
        for (int i = 1; i < unscaled.length; i++) {
            value = value << 8 | (unscaled[i] & 0xff);
        }
        return BigDecimal.valueOf(value, type.scale());
    }

    @SuppressWarnings("ByteBufferBackingArray") // Given no buffer to reuse, Avro allocates one of the exact size.
    private static byte[] readBytes(Decoder in) throws IOException {
        return in.readBytes(null).array();
    }

    private static byte[] readFixed(Decoder in, int size) throws IOException {
        byte[] bytes = new byte[size];
        in.readFixed(bytes);
        return bytes;
    }

    /** Some writers give numeric properties as strings. */
    private static int number(Schema schema, String property, int otherwise) {
        Object value = schema.getObjectProp(property);
        try {
            return value == null ? otherwise : Integer.parseInt(value.toString());
        } catch (NumberFormatException e) {
            throw new HeadwaterException("its Avro property " + property + " is not a whole number", e);
        }
    }

    private static Schema sized(Type base, String name, int length) {
        return length == UNBOUNDED ? logical(base, name) : logical(base, name, LENGTH, length);
    }

    private static Schema logical(Type base, String name, String property, Object value) {
        Schema schema = logical(base, name);
        schema.addProp(property, value);
        return schema;
    }

    private static Schema logical(Type base, String name) {
        Schema schema = Schema.create(base);
        schema.addProp(LOGICAL_TYPE, name);
        return schema;
    }
}
