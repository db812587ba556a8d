package io.headwater.databases.oracle;

import io.headwater.databases.Sql;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.ColumnType.ZonedTimestamp;
import io.headwater.schematypes.Special;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import oracle.sql.CharacterSet;
import oracle.sql.NUMBER;
import org.jspecify.annotations.Nullable;

/**
 * Values as LogMiner spells them, read into what a query gives. A spelling that is not known for sure is {@link
 * Special#UNAVAILABLE}, never a guess. Once a table has been altered, its earlier changes hold Oracle's own bytes.
 */
public final class RedoValues {
    private static final String BYTES = "HEXTORAW";
    private static final Pattern TIME =
            Pattern.compile(" ?(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)\\.? ?([+-]\\d\\d:\\d\\d)? *");

    private final CharacterSet characters;
    private final CharacterSet nationalCharacters;

    /** The function that is called, with its first argument. */
    public record Literal(String function, String text) {
        /** In place of a function, for a text in quotes. */
        public static final String TEXT = "'";

        /** In place of a function, for a number without quotes. */
        public static final String BARE = "";

        public static final Literal NULL = new Literal("NULL", "");

        public boolean isText() {
            return function.equals(TEXT);
        }
    }

    /** Takes Oracle's numbers of the database's two character sets. */
    public RedoValues(int characters, int nationalCharacters) {
        this.characters = CharacterSet.make(characters);
        this.nationalCharacters = CharacterSet.make(nationalCharacters);
    }

    public static RedoValues of(Connection connection) throws SQLException {
        List<Integer> sets = Sql.list(
                connection,
                "SELECT NLS_CHARSET_ID(\"VALUE\") FROM NLS_DATABASE_PARAMETERS"
                        + " WHERE PARAMETER IN ('NLS_CHARACTERSET', 'NLS_NCHAR_CHARACTERSET') ORDER BY PARAMETER",
                row -> row.getInt(1));
        return new RedoValues(sets.get(0), sets.get(1));
    }

    /** For a column that has the logical type of its native one. */
    public Function<Literal, @Nullable Object> reader(Column column) {
        ColumnType type = column.type();
        boolean large = OracleTypes.isLarge(column.typeText());
        return literal -> {
            try {
                if (large) {
                    return Special.UNAVAILABLE;
                } else if (literal.equals(Literal.NULL)) {
                    return null;
                }
                return literal.function.equals(BYTES)
                        ? stored(type, HexFormat.of().parseHex(literal.text))
                        : spelled(type, literal);
            } catch (SQLException | IllegalArgumentException | ArithmeticException | DateTimeException e) {
                return Special.UNAVAILABLE;
            }
        };
    }

    private static Object spelled(ColumnType type, Literal literal) {
        String text = literal.text;
        return switch (literal.function) {
            case Literal.TEXT -> type instanceof Text || type instanceof ColumnType.Other ? text : number(type, text);
            case Literal.BARE -> number(type, text);
            case "TO_DATE", "TO_TIMESTAMP", "TO_TIMESTAMP_TZ" -> time(type, text);
            case "TO_DSINTERVAL" -> type instanceof Elapsed ? OracleValues.duration(text) : Special.UNAVAILABLE;
            case "TO_YMINTERVAL" -> type.equals(ColumnType.INTERVAL) ? OracleValues.months(text) : Special.UNAVAILABLE;
            default -> Special.UNAVAILABLE;
        };
    }

    private static Object number(ColumnType type, String text) {
        if (type.valueClass() == BigDecimal.class) {
            return OracleValues.decimal(new BigDecimal(text), type);
        }
        if (type.equals(ColumnType.BOOLEAN)) {
            return text.matches("[01]") ? text.equals("1") : Special.UNAVAILABLE;
        }
        String binary = switch (text.toUpperCase(Locale.ROOT)) {
            case "NAN" -> "NaN";
            case "INF" -> "Infinity";
            case "-INF" -> "-Infinity";
            default -> text;
        };
        if (type.equals(ColumnType.REAL)) {
            return Float.valueOf(binary);
        }
        return type.equals(ColumnType.DOUBLE) ? Double.valueOf(binary) : Special.UNAVAILABLE;
    }

    /** LogMiner's session is in UTC. A year before Christ has a sign, and does not match. */
    private static Object time(ColumnType type, String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            return Special.UNAVAILABLE;
        }
        LocalDateTime local = LocalDateTime.parse(parts.group(1) + "T" + parts.group(2));
        String offset = parts.group(3);
        if (type instanceof ColumnType.Moment) {
            return local.toInstant(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        } else if (type instanceof ZonedTimestamp && offset != null) {
            return local.atOffset(ZoneOffset.of(offset));
        }
        return type instanceof Timestamp && offset == null ? local : Special.UNAVAILABLE;
    }

    private Object stored(ColumnType type, byte[] bytes) throws SQLException {
        if (type instanceof Binary) {
            return bytes;
        } else if (type instanceof Text text) {
            return (text.national() ? nationalCharacters : characters).toString(bytes, 0, bytes.length);
        } else if (type.valueClass() == BigDecimal.class && NUMBER.isValid(bytes)) {
            return OracleValues.decimal(NUMBER.toBigDecimal(bytes), type);
        } else if (type instanceof Timestamp && (bytes.length == 7 || bytes.length == 11)) {
            // Century and year are raised by 100, and the time's parts by 1.
            int year = ((bytes[0] & 0xff) - 100) * 100 + (bytes[1] & 0xff) - 100;
            int nanos = bytes.length == 7 ? 0 : ByteBuffer.wrap(bytes).getInt(7);
            return year < 1
                    ? Special.UNAVAILABLE
                    : LocalDateTime.of(year, bytes[2], bytes[3], bytes[4] - 1, bytes[5] - 1, bytes[6] - 1, nanos);
        }
        return Special.UNAVAILABLE;
    }
}
