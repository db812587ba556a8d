package io.headwater.producers.postgres;

import io.headwater.databases.postgres.PostgresCatalog;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A table's columns as pgoutput announces them before its rows: as they were at that place in the log, without their
 * attribute numbers, and without those that are generated.
 *
 * @param marksKey whether {@code inKey} says what the key is; under REPLICA IDENTITY FULL every column has it
 */
record Relation(long oid, boolean marksKey, List<Attribute> attributes) {
    record Attribute(String name, boolean inKey, long type, int modifier) {}

    /** Reads a Relation message, after its first byte. */
    static Relation parse(ByteBuffer message) {
        long oid = Integer.toUnsignedLong(message.getInt());
        string(message);
        string(message);
        boolean marksKey = message.get() != 'f';
        List<Attribute> attributes = new ArrayList<>();
        for (int remaining = message.getShort(); remaining > 0; remaining--) {
            boolean inKey = (message.get() & 1) != 0;
            attributes.add(
                    new Attribute(string(message), inKey, Integer.toUnsignedLong(message.getInt()), message.getInt()));
        }
        return new Relation(oid, marksKey, attributes);
    }

    /** The columns' types, as the catalog spells them. */
    List<String> types(Connection connection) throws SQLException {
        return PostgresCatalog.types(
                connection,
                attributes.stream().mapToLong(Attribute::type).toArray(),
                attributes.stream().mapToInt(Attribute::modifier).toArray());
    }

    private static String string(ByteBuffer message) {
        int start = message.position();
        while (message.get() != 0) {
            // Up to the zero byte that ends it.
        }
        return StandardCharsets.UTF_8
                .decode(message.slice(start, message.position() - 1 - start))
                .toString();
    }
}
