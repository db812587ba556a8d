package io.headwater.databases;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Array;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Bits;
import io.headwater.schematypes.ColumnType.Choice;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.avro.AvroSchemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

/** Keeps the tables of docs/types.md equal to the code. With -DwriteDocs, it rewrites them. */
class TypeTableTest {
    private static final Path PAGE = Path.of("../docs/types.md");
    private static final List<String> ENGINES = List.of("postgresql", "mysql", "mariadb", "oracle", "h2");
    static final List<ColumnType> TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.TINYINT,
            ColumnType.SMALLINT,
            new Int(24, false),
            ColumnType.INTEGER,
            new Int(32, true),
            ColumnType.BIGINT,
            new Decimal(12, 2),
            new Decimal(70, 40),
            ColumnType.NUMERIC,
            ColumnType.REAL,
            ColumnType.DOUBLE,
            new Text(5, true, false),
            ColumnType.varchar(50),
            ColumnType.varchar(20_000),
            new Text(50, false, true),
            ColumnType.TEXT,
            new Binary(4, true),
            new Binary(50, false),
            ColumnType.BLOB,
            ColumnType.DATE,
            new ColumnType.Time(6),
            new ColumnType.ZonedTime(6),
            new ColumnType.Timestamp(3),
            new ColumnType.Timestamp(9),
            new ColumnType.Moment(6),
            new ColumnType.ZonedTimestamp(6),
            new ColumnType.Elapsed(3),
            ColumnType.INTERVAL,
            ColumnType.UUID,
            ColumnType.JSON,
            ColumnType.XML,
            new Bits(12, true),
            new Bits(16, false),
            new Choice(List.of("a", "bc"), false),
            new Choice(List.of("a", "bc"), true),
            new Array(new Decimal(4, 2)),
            ColumnType.GEOMETRY,
            new ColumnType.Other("inet"));

    private static final String POSTGRESQL =
            "boolean;smallint;integer;bigint;numeric(12,2);numeric(4,-2);numeric;money;real;double precision;"
                    + "character(5);character varying(50);text;bytea;date;time(3) without time zone;time with time zone;"
                    + "timestamp without time zone;timestamp(3) with time zone;interval;uuid;json;jsonb;xml;bit(12);bit varying(16);"
                    + "integer[];mood AS ENUM ('sad', 'happy');code AS DOMAIN (character(2));pair AS ROW (a integer, b text);int4range;inet";
    private static final String MYSQL =
            "tinyint(1);mediumint;int unsigned;bigint unsigned;year;decimal(12,2);float;double;char(5);varchar(50);"
                    + "text;binary(4);varbinary(50);blob;date;time(3);datetime(6);timestamp;bit(12);enum('a','b');set('a','b');json;uuid;point;inet6";
    private static final String ORACLE =
            "BOOLEAN;NUMBER(12,2);NUMBER(4,-2);NUMBER;FLOAT(126);BINARY_FLOAT;BINARY_DOUBLE;CHAR(5 CHAR);VARCHAR2(50 BYTE);"
                    + "NVARCHAR2(50);CLOB;NCLOB;RAW(16);BLOB;DATE;TIMESTAMP(9);TIMESTAMP(6) WITH TIME ZONE;TIMESTAMP(6) WITH LOCAL TIME ZONE;"
                    + "INTERVAL YEAR(2) TO MONTH;INTERVAL DAY(2) TO SECOND(6);JSON;XMLTYPE;ROWID";

    @Test
    void thePageSaysWhatTheCodeDoes() throws IOException {
        String page = Files.readString(PAGE);
        String fresh = fill(fill(fill(page, "sources", sources()), "targets", targets()), "avro", avro());
        if (System.getProperty("writeDocs") != null) {
            Files.writeString(PAGE, fresh);
        }
        assertThat(Files.readString(PAGE)).as("run this test with -DwriteDocs").isEqualTo(fresh);
    }

    @Test
    void thePageHasEveryKindOfType() {
        assertThat(Stream.of(ColumnType.class, ColumnType.Spelled.class)
                        .flatMap(family -> Arrays.stream(family.getPermittedSubclasses()))
                        .filter(Class::isRecord))
                .allMatch(kind -> TYPES.stream().anyMatch(kind::isInstance));
    }

    @Test
    void everyTypeComesBackFromItsAvroSchema() {
        for (ColumnType type : TYPES) {
            TableSchema table = TableSchema.of("t", 0, Column.of("v", type));
            assertThat(AvroSchemas.fromAvro(
                            new Schema.Parser().parse(AvroSchemas.toAvro(table).toString())))
                    .isEqualTo(table);
        }
    }

    private static List<String> sources() {
        List<String> rows = new ArrayList<>(List.of("| Source | Native type | Column type |", "|---|---|---|"));
        for (String[] source : new String[][] {
            {"PostgreSQL", "postgresql", POSTGRESQL}, {"MySQL, MariaDB", "mysql", MYSQL}, {"Oracle", "oracle", ORACLE}
        }) {
            for (String type : source[2].split(";", -1)) {
                rows.add("| " + source[0] + " "
                        + row(Stream.of(
                                type, Objects.requireNonNull(dialect(source[1]).logicalType(type), type))));
            }
        }
        return rows;
    }

    private static List<String> targets() {
        List<String> rows = new ArrayList<>(
                List.of("| Column type | PostgreSQL | MySQL | MariaDB | Oracle | H2 |", "|---|---|---|---|---|---|"));
        for (ColumnType type : TYPES) {
            Stream<String> natives = ENGINES.stream()
                    .map(engine ->
                            String.valueOf(dialect(engine).nativeType(type)).replaceFirst(" COLLATE .*", ""));
            rows.add(row(Stream.concat(Stream.of(type), natives)));
        }
        return rows;
    }

    private static List<String> avro() {
        List<String> rows = new ArrayList<>(List.of("| Column type | Java class | Avro schema |", "|---|---|---|"));
        for (ColumnType type : TYPES) {
            Schema field = AvroSchemas.toAvro(TableSchema.of("t", 0, Column.of("v", type)))
                    .getField("v")
                    .schema();
            rows.add(row(Stream.of(
                    type, type.valueClass().getSimpleName(), field.getTypes().get(1))));
        }
        return rows;
    }

    private static Dialect dialect(String engine) {
        return Database.dialectOf(engine).orElseThrow();
    }

    private static String row(Stream<?> cells) {
        return cells.map(cell -> "`" + cell + "`").collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String fill(String page, String table, List<String> rows) {
        String begin = "<!-- generated: " + table + " -->\n";
        int from = page.indexOf(begin) + begin.length();
        return page.substring(0, from) + String.join("\n", rows) + "\n"
                + page.substring(page.indexOf("<!-- end -->", from));
    }
}
