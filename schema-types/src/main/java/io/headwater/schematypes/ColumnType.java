package io.headwater.schematypes;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The type of a column, the same for every database engine. Each type prints its canonical form and names the one Java
 * class of its values. Besides those, a row may hold {@code null} or a {@link Special}.
 */
public sealed interface ColumnType {
    /** The length of text or binary that has no limit. */
    int UNBOUNDED = 0;

    ColumnType BOOLEAN = new Bool();
    ColumnType TINYINT = new Int(8, false);
    ColumnType SMALLINT = new Int(16, false);
    ColumnType INTEGER = new Int(32, false);
    ColumnType BIGINT = new Int(64, false);
    ColumnType NUMERIC = new Numeric();
    ColumnType REAL = new Float32();
    ColumnType DOUBLE = new Float64();
    ColumnType TEXT = varchar(UNBOUNDED);
    ColumnType BLOB = new Binary(UNBOUNDED, false);
    ColumnType DATE = new Date();
    ColumnType UUID = new Uuid();
    ColumnType JSON = new Json();
    ColumnType XML = new Xml();
    ColumnType INTERVAL = new Interval();
    ColumnType GEOMETRY = new Geometry();

    /** Text of at most {@code length} characters. */
    static ColumnType varchar(int length) {
        return new Text(length, false, false);
    }

    /** The class of this type's values. */
    Class<?> valueClass();

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new HeadwaterException("Cannot make a column type: " + rule);
        }
    }

    private static void requireDigits(int digits) {
        require(digits >= 0 && digits <= 9, "a second has 0 to 9 fraction digits, not " + digits);
    }

    private static void requireLength(int length, boolean fixed) {
        require(length >= (fixed ? 1 : 0), "a length must be positive, not " + length);
    }

    /** True or false. */
    record Bool() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return Boolean.class;
        }

        @Override
        public String toString() {
            return "BOOLEAN";
        }
    }

    /** A whole number of 8, 16, 24, 32 or 64 bits. An unsigned one of 64 bits is a {@code DECIMAL(20,0)} instead. */
    record Int(int bits, boolean unsigned) implements ColumnType {
        public Int {
            require(
                    bits == 8 || bits == 16 || bits == 24 || bits == 32 || (bits == 64 && !unsigned),
                    "an integer has 8, 16, 24, 32 or (signed) 64 bits, not " + bits);
        }

        public long min() {
            return unsigned ? 0 : -1L << (bits - 1);
        }

        public long max() {
            return unsigned ? (1L << bits) - 1 : ~min();
        }

        /** The bits of the smallest signed integer that holds every value. */
        public int signedBits() {
            return unsigned ? bits + 1 : bits;
        }

        /** The decimal digits of the largest value. */
        public int digits() {
            return Long.toString(max()).length();
        }

        @Override
        public Class<?> valueClass() {
            return Long.class;
        }

        @Override
        public String toString() {
            String name = switch (bits) {
                case 8 -> "TINYINT";
                case 16 -> "SMALLINT";
                case 24 -> "MEDIUMINT";
                case 32 -> "INTEGER";
                default -> "BIGINT";
            };
            return unsigned ? name + " UNSIGNED" : name;
        }
    }

    /** A decimal of {@code precision} digits, {@code scale} of them after the point. */
    record Decimal(int precision, int scale) implements ColumnType {
        public Decimal {
            require(
                    precision > 0 && scale >= 0 && scale <= precision,
                    "a decimal's scale lies from 0 to its precision");
        }

        /** The tightest decimal for a declaration whose scale may be negative or above its precision. */
        public static Decimal holding(int precision, int scale) {
            return scale < 0 ? new Decimal(precision - scale, 0) : new Decimal(Math.max(precision, scale), scale);
        }

        @Override
        public Class<?> valueClass() {
            return BigDecimal.class;
        }

        @Override
        public String toString() {
            return "DECIMAL(" + precision + "," + scale + ")";
        }
    }

    /** A decimal with no declared size: each value has a scale of its own. */
    record Numeric() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return BigDecimal.class;
        }

        @Override
        public String toString() {
            return "NUMERIC";
        }
    }

    /** An IEEE 754 number of single precision. */
    record Float32() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return Float.class;
        }

        @Override
        public String toString() {
            return "REAL";
        }
    }

    /** An IEEE 754 number of double precision. */
    record Float64() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return Double.class;
        }

        @Override
        public String toString() {
            return "DOUBLE";
        }
    }

    /**
     * Unicode text.
     *
     * @param length in code points, or {@link #UNBOUNDED}
     * @param fixed whether values are padded with spaces to that length
     * @param national whether the source keeps it in its national character set
     */
    record Text(int length, boolean fixed, boolean national) implements ColumnType {
        public Text {
            requireLength(length, fixed);
        }

        /** The name without the length. */
        public String name() {
            return (national ? "N" : "") + (length == UNBOUNDED ? "CLOB" : fixed ? "CHAR" : "VARCHAR");
        }

        @Override
        public Class<?> valueClass() {
            return String.class;
        }

        @Override
        public String toString() {
            return length == UNBOUNDED ? name() : name() + "(" + length + ")";
        }
    }

    /** Bytes: exactly or at most {@code length} of them, or any number if that is {@link #UNBOUNDED}. */
    record Binary(int length, boolean fixed) implements ColumnType {
        public Binary {
            requireLength(length, fixed);
        }

        /** The name without the length. */
        public String name() {
            return length == UNBOUNDED ? "BLOB" : fixed ? "BINARY" : "VARBINARY";
        }

        @Override
        public Class<?> valueClass() {
            return byte[].class;
        }

        @Override
        public String toString() {
            return length == UNBOUNDED ? name() : name() + "(" + length + ")";
        }
    }

    /** A day of the proleptic Gregorian calendar. */
    record Date() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return LocalDate.class;
        }

        @Override
        public String toString() {
            return "DATE";
        }
    }

    /** A time of day, with {@code digits} fraction digits. */
    record Time(int digits) implements ColumnType {
        public Time {
            requireDigits(digits);
        }

        @Override
        public Class<?> valueClass() {
            return LocalTime.class;
        }

        @Override
        public String toString() {
            return "TIME(" + digits + ")";
        }
    }

    /** A date and time as a wall clock shows them, in no zone. */
    record Timestamp(int digits) implements ColumnType {
        public Timestamp {
            requireDigits(digits);
        }

        @Override
        public Class<?> valueClass() {
            return LocalDateTime.class;
        }

        @Override
        public String toString() {
            return "TIMESTAMP(" + digits + ")";
        }
    }

    /** A point in time, the same in every zone. */
    record Moment(int digits) implements ColumnType {
        public Moment {
            requireDigits(digits);
        }

        @Override
        public Class<?> valueClass() {
            return java.time.Instant.class;
        }

        @Override
        public String toString() {
            return "TIMESTAMPTZ(" + digits + ")";
        }
    }

    /** A universally unique identifier. */
    record Uuid() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return UUID.class;
        }

        @Override
        public String toString() {
            return "UUID";
        }
    }

    /** A time of day with its offset from UTC. */
    record ZonedTime(int digits) implements ColumnType {
        public ZonedTime {
            requireDigits(digits);
        }

        @Override
        public Class<?> valueClass() {
            return OffsetTime.class;
        }

        @Override
        public String toString() {
            return "OFFSET_TIME(" + digits + ")";
        }
    }

    /** A date and time that keeps its offset from UTC. */
    record ZonedTimestamp(int digits) implements ColumnType {
        public ZonedTimestamp {
            requireDigits(digits);
        }

        @Override
        public Class<?> valueClass() {
            return OffsetDateTime.class;
        }

        @Override
        public String toString() {
            return "OFFSET_TIMESTAMP(" + digits + ")";
        }
    }

    /** A length of time in seconds, which may be negative. */
    record Elapsed(int digits) implements ColumnType {
        public Elapsed {
            requireDigits(digits);
        }

        @Override
        public Class<?> valueClass() {
            return Duration.class;
        }

        @Override
        public String toString() {
            return "DURATION(" + digits + ")";
        }
    }

    /** A spatial value in extended well-known binary, which is plain WKB unless it names a reference system. */
    record Geometry() implements ColumnType {
        @Override
        public Class<?> valueClass() {
            return byte[].class;
        }

        @Override
        public String toString() {
            return "GEOMETRY";
        }
    }

    /** A type whose values are strings of a form that the type lays down. */
    sealed interface Spelled extends ColumnType {
        @Override
        default Class<?> valueClass() {
            return String.class;
        }
    }

    /** A JSON document, as the text that the source gives. */
    record Json() implements Spelled {
        @Override
        public String toString() {
            return "JSON";
        }
    }

    /** An XML document or fragment, as the text that the source gives. */
    record Xml() implements Spelled {
        @Override
        public String toString() {
            return "XML";
        }
    }

    /** Months, days and time, each with a sign of its own, in ISO 8601: {@code P1Y2M-3DT4H5M6.789S}. */
    record Interval() implements Spelled {
        @Override
        public String toString() {
            return "INTERVAL";
        }
    }

    /** Exactly or at most {@code length} bits, as the characters 0 and 1, the most significant first. */
    record Bits(int length, boolean fixed) implements Spelled {
        public Bits {
            requireLength(length, fixed);
        }

        @Override
        public String toString() {
            return (fixed ? "BIT" : "VARBIT") + (length == UNBOUNDED ? "" : "(" + length + ")");
        }
    }

    /** One of the labels or, if {@code many}, any of them in this order between commas. */
    record Choice(List<String> labels, boolean many) implements Spelled {
        public Choice {
            labels = List.copyOf(labels);
        }

        /** The code points of the longest value, and at least one. */
        public int length() {
            List<String> longest = many ? List.of(String.join(",", labels)) : labels;
            return longest.stream()
                    .mapToInt(text -> text.codePointCount(0, text.length()))
                    .reduce(1, Math::max);
        }

        @Override
        public String toString() {
            return labels.stream()
                    .map(label -> "'" + label.replace("'", "''") + "'")
                    .collect(Collectors.joining(",", many ? "SET(" : "ENUM(", ")"));
        }
    }

    /** A JSON array, nested once for each further dimension. Elements other than numbers and booleans are strings. */
    record Array(ColumnType element) implements Spelled {
        @Override
        public String toString() {
            return element + "[]";
        }
    }

    /** Any other type, by the name that its engine gives it. A value is the text that the engine prints and reads. */
    record Other(String name) implements Spelled {
        @Override
        public String toString() {
            return "OTHER(" + name + ")";
        }
    }
}
