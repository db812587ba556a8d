package io.headwater.producers.polling;

import io.headwater.databases.Dialect;
import io.headwater.runtime.Faults;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The columns of a user's query, from what the driver says of its result. It says too little of the rarer types. */
final class QueryColumns {
    /** Drivers give this much or more as the length of what has none. */
    private static final int ENDLESS = 10_485_761;

    private QueryColumns() {}

    static TableSchema describe(Connection connection, Dialect dialect, TableName name, String from)
            throws SQLException {
        List<Column> columns = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet none = statement.executeQuery("SELECT * FROM " + from + " WHERE 1 = 0")) {
                ResultSetMetaData result = none.getMetaData();
                for (int i = 1; i <= result.getColumnCount(); i++) {
                    columns.add(column(dialect, name, result, i));
                }
            }
        } catch (SQLException e) {
            if (Faults.passing(e)) {
                throw e;
            }
            throw new HeadwaterException("Cannot run the query of " + name + ": " + Faults.describe(e), e);
        }
        return new TableSchema(name, dialect.engine(), columns, List.of());
    }

    private static Column column(Dialect dialect, TableName table, ResultSetMetaData result, int index)
            throws SQLException {
        String name = result.getColumnLabel(index);
        String spelled = result.getColumnTypeName(index);
        ColumnType type = type(
                dialect.engine(), spelled.toLowerCase(Locale.ROOT), result.getPrecision(index), result.getScale(index));
        if (type == null) {
            throw new HeadwaterException("Cannot poll " + table + ": its query gives " + name + " as " + spelled
                    + ", which the driver does not describe exactly. Cast it, or poll a view.");
        }
        return Column.of(name, type).withType(type, spelled.equals("jsonb") ? spelled : dialect.nativeType(type));
    }

    private static @Nullable ColumnType type(String engine, String name, int precision, int scale) {
        boolean mysql = engine.matches("mysql|mariadb");
        int digits = scale < 0 || scale > 9 ? 6 : scale;
        return switch (name) {
            case "bool", "boolean" -> mysql ? ColumnType.SMALLINT : ColumnType.BOOLEAN;
            case "int2", "smallserial", "smallint", "tinyint", "tinyint unsigned" -> ColumnType.SMALLINT;
            case "int4", "serial", "mediumint", "smallint unsigned", "mediumint unsigned" -> ColumnType.INTEGER;
            case "integer", "int" -> ColumnType.INTEGER;
            case "int8", "bigserial", "bigint", "integer unsigned", "int unsigned" -> ColumnType.BIGINT;
            case "bigint unsigned" -> new ColumnType.Decimal(20, 0);
            case "numeric", "decimal", "decimal unsigned", "number", "decfloat" ->
                precision > 0 && precision <= 1000 && scale >= 0 && scale <= precision && !name.equals("decfloat")
                        ? new ColumnType.Decimal(precision, scale)
                        : ColumnType.NUMERIC;
            case "float4", "real", "binary_float" -> ColumnType.REAL;
            case "float" -> mysql ? ColumnType.REAL : ColumnType.NUMERIC;
            case "float8", "double", "double precision", "binary_double" -> ColumnType.DOUBLE;
            case "varchar", "character varying", "varchar2", "nvarchar2", "char", "character", "bpchar", "nchar" ->
                precision > 0 && precision < ENDLESS ? ColumnType.varchar(precision) : ColumnType.TEXT;
            case "text", "tinytext", "mediumtext", "longtext", "clob", "nclob", "character large object" ->
                ColumnType.TEXT;
            case "bytea",
                    "binary",
                    "varbinary",
                    "binary varying",
                    "raw",
                    "blob",
                    "tinyblob",
                    "mediumblob",
                    "longblob" -> ColumnType.BLOB;
            case "date" -> engine.equals("oracle") ? new ColumnType.Timestamp(0) : ColumnType.DATE;
            case "time" -> mysql ? null : new ColumnType.Time(digits);
            case "datetime" -> new ColumnType.Timestamp(digits);
            case "timestamp" -> mysql ? new ColumnType.Moment(digits) : new ColumnType.Timestamp(digits);
            case "timestamptz" -> new ColumnType.Moment(digits);
            case "timestamp with time zone" -> new ColumnType.ZonedTimestamp(digits);
            case "uuid" -> ColumnType.UUID;
            case "json", "jsonb" -> engine.equals("h2") ? null : ColumnType.JSON;
            default -> null;
        };
    }
}
