package io.headwater.databases.postgres;

import io.headwater.databases.Rows;
import io.headwater.schematypes.Column;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A query's rows by binary COPY. The server sends one message for each row, the first of them behind a header. */
final class CopyRows implements Rows {
    private final Connection connection;
    private final CopyOut copy;
    private final Codec[] codecs;
    private int skip = CopyBuffer.HEADER_LENGTH;

    CopyRows(Connection connection, List<Column> columns, String select) throws SQLException {
        this.connection = connection;
        this.codecs = Codecs.of(columns);
        this.copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + withTextForms(select, codecs) + ") TO STDOUT (FORMAT binary)");
    }

    /** Unlike a cast to text, concat always prints as the log does. A row of NULLs "IS NULL", so that cannot be asked. */
    private static String withTextForms(String select, Codec[] codecs) {
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        boolean any = false;
        for (int i = 0; i < codecs.length; i++) {
            boolean asText = codecs[i] instanceof Codecs.TextFormCodec;
            names.add("c" + i);
            values.add(asText ? "CASE num_nulls(c" + i + ") WHEN 0 THEN concat(c" + i + ") END" : "c" + i);
            any |= asText;
        }
        return any ? "SELECT " + values + " FROM (" + select + ") q (" + names + ")" : select;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        byte[] message = copy.isActive() ? copy.readFromCopy() : null;
        if (message == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(message);
        int offset = skip + Short.BYTES;
        if (bytes.getShort(skip) < 0) {
            return next();
        }
        skip = 0;
        @Nullable Object[] row = new Object[codecs.length];
        for (int i = 0; i < row.length; i++) {
            int length = bytes.getInt(offset);
            offset += Integer.BYTES;
            if (length >= 0) {
                row[i] = codecs[i].read(bytes, offset, length);
                offset += length;
            }
        }
        return row;
    }

    /** The protocol has no sure way to stop a COPY midway, so a result that is left unread costs the connection. */
    @Override
    public void close() throws SQLException {
        if (copy.isActive()) {
            connection.abort(Runnable::run);
        }
    }
}
