package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A family of types whose values share one Java class, and so one set of operations. */
enum Kind {
    /** A quoted literal or NULL, which takes the type of what it meets. */
    UNKNOWN("text", ColumnType.TEXT),
    BOOLEAN("boolean", ColumnType.BOOLEAN),
    INTEGER("integer", ColumnType.BIGINT),
    DECIMAL("numeric", ColumnType.NUMERIC),
    REAL("real", ColumnType.REAL),
    DOUBLE("double precision", ColumnType.DOUBLE),
    TEXT("text", ColumnType.TEXT),
    BINARY("binary", ColumnType.BLOB),
    DATE("date", ColumnType.DATE),
    TIMESTAMP("timestamp", new ColumnType.Timestamp(6)),
    MOMENT("timestamptz", new ColumnType.Moment(6)),
    TIME("time", new ColumnType.Time(6)),
    UUID("uuid", ColumnType.UUID),
    JSON("json", ColumnType.JSON),
    /** Lives only inside an expression. */
    INTERVAL("interval", ColumnType.TEXT),
    /** Can be copied, tested for NULL and cast to text. */
    OTHER("a type that expressions do not know", ColumnType.TEXT);

    private static final Map<Class<?>, Kind> BY_TYPE = Stream.of(values())
            .filter(kind -> kind != UNKNOWN && kind != INTERVAL && kind != OTHER)
            .collect(Collectors.toMap(kind -> kind.usual.getClass(), kind -> kind));

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // Column types are records of numbers and flags.
    private final ColumnType usual;

    Kind(String label, ColumnType usual) {
        this.label = label;
        this.usual = usual;
    }

    static Kind of(ColumnType type) {
        return type instanceof ColumnType.Decimal ? DECIMAL : BY_TYPE.getOrDefault(type.getClass(), OTHER);
    }

    /** The type of a value of this kind about which nothing more is known. */
    ColumnType usual() {
        return usual;
    }

    boolean isNumber() {
        return this == INTEGER || this == DECIMAL || isFloat();
    }

    boolean isFloat() {
        return this == REAL || this == DOUBLE;
    }

    boolean hasDate() {
        return this == DATE || this == TIMESTAMP || this == MOMENT;
    }

    /** Whether a value becomes one of the other kind without a cast. */
    boolean promotesTo(Kind other) {
        return this == other
                || this == UNKNOWN
                || (((isNumber() && other.isNumber()) || (hasDate() && other.hasDate())) && compareTo(other) < 0);
    }

    @Override
    public String toString() {
        return label;
    }
}
