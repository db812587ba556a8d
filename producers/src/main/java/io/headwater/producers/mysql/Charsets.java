package io.headwater.producers.mysql;

import io.headwater.databases.Sql;
import io.headwater.runtime.PassingFault;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the log's bytes into the text that a query gives. Java's tables for the older character sets differ from the
 * server's, so the server is asked about each of their characters, once.
 */
final class Charsets {
    private static final Set<String> DOUBLE_BYTE = Set.of("big5", "euckr", "gb2312", "gbk");

    /** Reads so many bytes. */
    interface Decoder {
        String read(ByteBuffer in, int length);
    }

    private final Connection connection;
    private final Map<Integer, String> collations = new HashMap<>();
    private final Map<String, Decoder> decoders = new HashMap<>();

    Charsets(Connection connection) throws SQLException {
        this.connection = connection;
        Sql.list(
                        connection,
                        "SELECT id, character_set_name FROM information_schema.collations WHERE id IS NOT NULL",
                        row -> Map.entry(row.getInt(1), row.getString(2)))
                .forEach(collation -> collations.put(collation.getKey(), collation.getValue()));
    }

    /** For a client's statements. MariaDB lists no ids for its newest collations, which are all of Unicode. */
    Decoder ofCollation(int id) {
        String name = collations.getOrDefault(id, "utf8mb4");
        return named(name.equals("binary") ? "utf8mb4" : name);
    }

    Decoder named(String name) {
        return decoders.computeIfAbsent(name, unused -> switch (name) {
            case "utf8", "utf8mb3", "utf8mb4" -> Bytes::text;
            case "ucs2", "utf16" -> unicode(StandardCharsets.UTF_16BE);
            case "utf16le" -> unicode(StandardCharsets.UTF_16LE);
            case "utf32" -> Charsets::codePoints;
            default -> new Learning(name);
        });
    }

    private static Decoder unicode(Charset charset) {
        return (in, length) -> new String(Bytes.take(in, length), charset);
    }

    /** Java's own decoder would drop a byte order mark at the start. */
    private static String codePoints(ByteBuffer in, int length) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i += 4) {
            text.appendCodePoint((int) Bytes.big(in, 4));
        }
        return text.toString();
    }

    private final class Learning implements Decoder {
        private final String name;
        private final int[] widths = new int[256];
        private final @Nullable String[] single = new String[256];
        private final Map<Long, String> multiple = new HashMap<>();
        private final boolean hasFourBytes;

        Learning(String name) {
            this.name = name;
            this.hasFourBytes = name.equals("gb18030");
            for (int lead = 0; lead < widths.length; lead++) {
                widths[lead] = lead < 0x81 ? 1 : width(lead);
            }
        }

        @Override
        public String read(ByteBuffer in, int length) {
            StringBuilder text = new StringBuilder(length);
            int end = in.position() + length;
            while (in.position() < end) {
                int lead = in.get(in.position()) & 0xff;
                int width = Math.min(widths[lead], end - in.position());
                if (width == 1) {
                    in.get();
                    if (single[lead] == null) {
                        single[lead] = ask(lead, 1);
                    }
                    text.append(single[lead]);
                } else {
                    int bytes = hasFourBytes && (in.get(in.position() + 1) & 0xff) < 0x40 ? 4 : width;
                    text.append(multiple.computeIfAbsent(Bytes.big(in, bytes), code -> ask(code, bytes)));
                }
            }
            return text.toString();
        }

        private int width(int lead) {
            return switch (name) {
                case "sjis", "cp932" -> lead >= 0xa0 && lead < 0xe0 ? 1 : 2;
                case "ujis", "eucjpms" -> lead == 0x8f ? 3 : 2;
                default -> hasFourBytes || DOUBLE_BYTE.contains(name) ? 2 : 1;
            };
        }

        private String ask(long code, int width) {
            String hex = HexFormat.of().toHexDigits(code, 2 * width);
            try {
                return Sql.text(
                        connection,
                        "SELECT IFNULL(CONVERT(CONVERT(x'" + hex + "' USING " + name + ") USING utf8mb4), CHAR(63))");
            } catch (SQLException e) {
                throw new PassingFault("Cannot ask the source about its character set " + name + ": " + e.getMessage());
            }
        }
    }
}
