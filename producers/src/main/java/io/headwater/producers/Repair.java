package io.headwater.producers;

import io.headwater.databases.Dialect;
import io.headwater.databases.KeyConditions;
import io.headwater.databases.Rows;
import io.headwater.runtime.RowKeys;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends some of a table's keys again: each one's row as it is now, or a delete if there is none. */
public record Repair(TableOutput output, RowKeys keys) {
    /** Why a snapshot is taken where a repair does not {@link #fits() fit}. */
    public static final String UNFIT = "its key has changed since a repair was asked for";

    /** Whether the table's key is still as it was when the keys were named. */
    public boolean fits() {
        return keys.types().equals(RowKeys.typesOf(output.shape().output()));
    }

    /**
     * Reads them in a view that stands where the log does.
     *
     * @param from stands for the table in a FROM clause
     * @param overtaken whether the log has sent a change to a Kafka key that the view may not show
     */
    public void send(Connection view, Dialect dialect, String from, Predicate<byte[]> overtaken, Moment moment)
            throws SQLException {
        Shape shape = output.shape();
        TableSchema topic = shape.output();
        List<Column> key = topic.keyColumns();
        int[] indexes = topic.keyIndexes();
        KeyConditions conditions = new KeyConditions(dialect, key);
        Map<ByteBuffer, @Nullable Object[]> absent = new LinkedHashMap<>();
        for (List<String> texts : keys.values()) {
            @Nullable Object[] values = new Object[key.size()];
            @Nullable Object[] row = new Object[topic.columns().size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = Values.parseOrSpecial(key.get(i).type(), texts.get(i));
                row[indexes[i]] = values[i];
            }
            if (!overtaken.test(kafkaKey(row).array())) {
                absent.put(kafkaKey(row), row);
                conditions.add(values);
            }
        }
        List<Column> columns = shape.source().columns();
        for (String where : conditions.all()) {
            String select = "SELECT " + dialect.names(columns) + " FROM " + from + " WHERE " + where;
            try (Rows rows = dialect.query(view, columns, select)) {
                for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                    if (shape.keeps(row) && absent.remove(kafkaKey(shape.project(row))) != null) {
                        output.row(ChangeType.READ, row, moment);
                    }
                }
            }
        }
        absent.values().forEach(row -> output.remove(row, null, moment));
    }

    private ByteBuffer kafkaKey(@Nullable Object[] row) {
        return ByteBuffer.wrap(Objects.requireNonNull(output.shape().keys().bytes(row)));
    }
}
