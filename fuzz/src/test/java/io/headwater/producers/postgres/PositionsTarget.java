package io.headwater.producers.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headwater.fuzz.Garbled;
import io.headwater.fuzz.Target;
import io.headwater.producers.mysql.Start;
import io.headwater.runtime.Stored;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import java.util.List;

/** A place in a log: as PostgreSQL prints a snapshot, as a user types it for {@code start}, and as a producer stores it. */
public final class PositionsTarget implements Target {
    record State(LogReader.PostgresPosition position, TableSchema schema) {}

    @Override
    public List<byte[]> seeds() {
        return Target.texts("10:20:10,14", "binlog.000042:157", "2030-01-31 12:00:00z", "null", """
                {"format":1,"position":{"lsn":7,"partial":0,"partialChanges":0,"unseen":[1]},"schema":\
                "{\\"type\\":\\"record\\",\\"name\\":\\"t\\",\\"fields\\":[{\\"name\\":\\"a\\",\\"type\\":\\"int\\"}]}"}""");
    }

    @Override
    public void take(byte[] input) throws Exception {
        String text = new String(input, UTF_8);
        Garbled.read(() -> XidSnapshot.parse(text).sees(text.hashCode()));
        readOrExplain(() -> new Start(text));
        readOrExplain(() -> Stored.read(text, State.class, "a position"));
    }

    private static void readOrExplain(Runnable reading) {
        try {
            reading.run();
        } catch (HeadwaterException e) {
            Target.require(e.getMessage().endsWith("."), "A refusal is a sentence");
        }
    }
}
