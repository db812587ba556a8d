package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.event.EventType;
import java.nio.ByteBuffer;

/**
 * A statement in the binlog, with what is needed to read it as the server did. The binlog library passes over
 * its session's character set and SQL mode.
 *
 * @param database the session's own, or empty
 */
record Query(String database, String sql, long sqlMode) {
    private static final long REAL_AS_FLOAT = 1;
    private static final long ANSI_QUOTES = 1 << 2;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
    private static final long STRICT = 3 << 21;

    static Query parse(Event event, Charsets charsets) {
        ByteBuffer in = event.body();
        Bytes.skip(in, 8);
        int databaseLength = in.get() & 0xff;
        Bytes.skip(in, 2);
        int statusLength = (int) Bytes.little(in, 2);
        Bytes.skip(in, event.type() == EventType.EXECUTE_LOAD_QUERY ? 13 : 0);
        int statusEnd = in.position() + statusLength;
        long sqlMode = 0;
        int collation = 0;
        // The server writes these variables first, and the client's character set last among them.
        while (in.position() < statusEnd && collation == 0) {
            switch (in.get()) {
                case 0, 3 -> Bytes.skip(in, 4);
                case 1 -> sqlMode = in.getLong();
                case 6 -> Bytes.skip(in, in.get() & 0xff);
                case 4 -> collation = (int) Bytes.little(in, 2);
                default -> in.position(statusEnd);
            }
        }
        in.position(statusEnd);
        String database = Bytes.text(in, databaseLength);
        in.get();
        ByteBuffer text = event.compressed() ? Bytes.inflate(in) : in;
        return new Query(database, charsets.ofCollation(collation).read(text, text.remaining()), sqlMode);
    }

    boolean realIsFloat() {
        return (sqlMode & REAL_AS_FLOAT) != 0;
    }

    boolean hasAnsiQuotes() {
        return (sqlMode & ANSI_QUOTES) != 0;
    }

    boolean hasBackslashEscapes() {
        return (sqlMode & NO_BACKSLASH_ESCAPES) == 0;
    }

    /** Whether the server would have refused to cut a value. */
    boolean isStrict() {
        return (sqlMode & STRICT) != 0;
    }
}
