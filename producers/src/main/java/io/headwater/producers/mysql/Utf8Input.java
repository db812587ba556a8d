package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Bytes for the binlog library, which would read the names in them in the platform's character set. */
class Utf8Input extends ByteArrayInputStream {
    Utf8Input(byte[] bytes) {
        super(bytes);
    }

    @Override
    public String readString(int length) throws IOException {
        return new String(read(length), StandardCharsets.UTF_8);
    }

    @Override
    public String readZeroTerminatedString() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int next = read(); next != 0; next = read()) {
            text.write(next);
        }
        return text.toString(StandardCharsets.UTF_8);
    }
}
