package io.headwater.benchmarks.shapes;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A kind of table or traffic that the main benchmark does not have. In its SQL, {@code #} is a table's number. */
enum Shape {
    WIDE("200 columns", 100_000),
    LARGE("Values of 1 MB", 400),
    TEXT_KEY("A random text key", 1_000_000),
    COMPOSITE_KEY("A key of three columns", 1_000_000),
    ARRAYS("Arrays and JSON", 1_000_000),
    SINGLE_ROWS("Transactions of one row", 400_000),
    TABLES("Tables of 100 rows", 100_000),
    LONG("Narrow rows", 10_000_000);

    private static final int ROWS_OF_SMALL_TABLE = 100;

    private final String title;
    private final int rows;

    Shape(String title, int rows) {
        this.title = title;
        this.rows = rows;
    }

    String title() {
        return title;
    }

    /** At full size. */
    int rows() {
        return rows;
    }

    /** Creates and fills the tables. Each has the column n, which numbers its rows. */
    List<String> fill(int all) {
        return eachTable(
                all,
                "CREATE TABLE t# AS SELECT n, " + columns() + " FROM generate_series(1, "
                        + (this == TABLES ? ROWS_OF_SMALL_TABLE : all) + ") n; ALTER TABLE t# ADD PRIMARY KEY (" + key()
                        + "); ANALYZE t#");
    }

    /** Updates every row. */
    List<String> change(int all) {
        return switch (this) {
            case SINGLE_ROWS ->
                List.of(
                        "SET synchronous_commit = off",
                        "DO $$ BEGIN FOR i IN 1.." + all
                                + " LOOP UPDATE t0 SET v = v + 1 WHERE n = i; COMMIT; END LOOP; END $$");
            // A large value that stays the same is not in the log, and has to be fetched.
            case LARGE -> List.of("UPDATE t0 SET v = v + 1, body = CASE n % 2 WHEN 0 THEN body ELSE body || '!' END");
            default -> eachTable(all, "UPDATE t# SET v = v + 1");
        };
    }

    List<String> eachTable(int all, String sql) {
        return IntStream.range(0, this == TABLES ? all / ROWS_OF_SMALL_TABLE : 1)
                .mapToObj(table -> sql.replace("#", String.valueOf(table)))
                .toList();
    }

    private String key() {
        return switch (this) {
            case TEXT_KEY -> "code";
            case COMPOSITE_KEY -> "region, day, line";
            default -> "n";
        };
    }

    private String columns() {
        String usual = "n % 1000 AS v, (n / 7.0)::numeric(12,2) AS amount, md5(n::text)::varchar(40) AS code, ";
        return usual
                + switch (this) {
                    case WIDE ->
                        IntStream.range(0, 196)
                                .mapToObj(i -> switch (i % 4) {
                                            case 0 -> "(n + " + i + ")::bigint";
                                            case 1 -> "left(md5((n + " + i + ")::text), 12)::varchar(20)";
                                            case 2 -> "((n + " + i + ") / 3.0)::numeric(14,2)";
                                            default -> "timestamp '2024-01-01' + (n + " + i + ") * interval '1 s'";
                                        }
                                        + " AS c" + i)
                                .collect(Collectors.joining(", "));
                    case LARGE ->
                        "(SELECT string_agg(md5((n * 40000 + i)::text), '') FROM generate_series(1, 31250) i) AS body";
                    case COMPOSITE_KEY ->
                        "('region ' || n % 50)::varchar(20) AS region, date '2024-01-01' + n / 50 % 400 AS day, n / 20000 AS line";
                    case ARRAYS ->
                        "ARRAY[n, n + 1, n + 2] AS numbers, jsonb_build_object('n', n, 'tag', 'x' || n) AS doc";
                    default -> "timestamptz '2024-01-01' + n * interval '1 s' AS at";
                };
    }
}
