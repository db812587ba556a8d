package io.headwater.schematypes;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

/** Seeded schemas and values, often at the edges of their types. */
public final class RandomTables {
    public static final List<ColumnType> TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.TINYINT,
            ColumnType.SMALLINT,
            new ColumnType.Int(24, false),
            ColumnType.INTEGER,
            ColumnType.BIGINT,
            new ColumnType.Int(8, true),
            new ColumnType.Int(32, true),
            new ColumnType.Decimal(5, 0),
            new ColumnType.Decimal(6, 2),
            new ColumnType.Decimal(8, 4),
            new ColumnType.Decimal(19, 0),
            new ColumnType.Decimal(65, 30),
            ColumnType.NUMERIC,
            ColumnType.REAL,
            ColumnType.DOUBLE,
            ColumnType.varchar(1),
            ColumnType.varchar(9),
            new ColumnType.Text(9, false, true),
            new ColumnType.Text(3, true, false),
            ColumnType.TEXT,
            new ColumnType.Binary(2, true),
            new ColumnType.Binary(4, false),
            ColumnType.BLOB,
            ColumnType.DATE,
            new ColumnType.Time(0),
            new ColumnType.Time(9),
            new ColumnType.Timestamp(3),
            new ColumnType.Timestamp(6),
            new ColumnType.Timestamp(9),
            new ColumnType.Moment(6),
            new ColumnType.Moment(7),
            ColumnType.UUID,
            ColumnType.JSON);

    private static final List<String> NAMES =
            List.of("a", "A", "a b", "a-b", "a_b", "a_x0020b", "9z", "数量", "😀", "__before", "int", "x ", "q\"t");

    private final Random random;

    public RandomTables(long seed) {
        random = new Random(seed);
    }

    /** Its columns' ids are drawn from a few, so that two tables share some. */
    public TableSchema table() {
        List<String> names = shuffled(NAMES);
        List<String> ids = shuffled(List.of("1", "2", "3", "4", "5", "6", "7"));
        int width = 1 + random.nextInt(ids.size());
        int keyWidth = random.nextInt(Math.min(3, width + 1));
        List<Column> columns = IntStream.range(0, width)
                .mapToObj(i -> Column.of(names.get(i), TYPES.get(random.nextInt(TYPES.size())))
                        .withId(ids.get(i))
                        .withNullable(i >= keyWidth && random.nextBoolean()))
                .toList();
        return new TableSchema(new TableName(names.get(8), names.get(9)), "engine", columns, ids.subList(0, keyWidth));
    }

    public Object[] row(TableSchema table) {
        return table.columns().stream()
                .map(column -> switch (random.nextInt(8)) {
                    case 0 -> null;
                    case 1 -> Special.INFINITY;
                    default -> value(column.type());
                })
                .toArray();
    }

    public Object value(ColumnType type) {
        if (type instanceof ColumnType.Int integer) {
            return random.nextBoolean() ? integer.max() : integer.min() >> random.nextInt(integer.bits());
        } else if (type instanceof ColumnType.Decimal decimal) {
            BigInteger largest = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
            BigInteger digits = random.nextBoolean()
                    ? largest
                    : largest.shiftRight(random.nextInt(200)).negate();
            return new BigDecimal(digits, decimal.scale());
        } else if (type instanceof ColumnType.Text text) {
            return "😀".repeat(text.length() == 0 ? random.nextInt(3000) : text.length());
        } else if (type instanceof ColumnType.Binary binary) {
            byte[] bytes = new byte[binary.length() == 0 ? random.nextInt(3000) : binary.length()];
            random.nextBytes(bytes);
            return bytes;
        } else if (type instanceof ColumnType.Time time) {
            return LocalTime.from(timestamp(time.digits()));
        } else if (type instanceof ColumnType.Timestamp timestamp) {
            return timestamp(timestamp.digits());
        } else if (type instanceof ColumnType.Moment moment) {
            return Instant.from(timestamp(moment.digits()).atOffset(ZoneOffset.UTC));
        }
        return switch (type.toString()) {
            case "BOOLEAN" -> random.nextBoolean();
            case "NUMERIC" -> new BigDecimal(new BigInteger(300, random), random.nextInt(120));
            case "REAL" -> Float.intBitsToFloat(random.nextInt());
            case "DOUBLE" -> Double.longBitsToDouble(random.nextLong());
            case "DATE" -> LocalDate.from(timestamp(0));
            case "UUID" -> new UUID(random.nextLong(), random.nextLong());
            default -> "{\"a\":  1.10}";
        };
    }

    private LocalDateTime timestamp(int digits) {
        int unit = BigInteger.TEN.pow(9 - digits).intValue();
        long seconds = random.nextLong(-200_000_000_000L, 253_402_300_800L);
        return LocalDateTime.ofEpochSecond(seconds, random.nextInt(1_000_000_000) / unit * unit, ZoneOffset.UTC);
    }

    private List<String> shuffled(List<String> items) {
        List<String> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }
}
