package io.headwater.schematypes.avro;

import io.headwater.schematypes.Audit;
import io.headwater.schematypes.Audit.Outcome;
import io.headwater.schematypes.Audit.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** The {@code __audit} field. */
final class AvroAudit {
    static final Schema SCHEMA = new Schema.Parser().parse("""
            {"type": "record", "name": "Audit", "namespace": "io.headwater", "fields": [
              {"name": "quality", "type": "int"},
              {"name": "verdicts", "type": {"type": "array", "items": {"type": "record", "name": "Verdict", "fields": [
                {"name": "service", "type": "string"},
                {"name": "rule", "type": "string"},
                {"name": "outcome", "type": {"type": "enum", "name": "Outcome", "symbols": ["PASS", "WARN", "FAIL"]}},
                {"name": "reason", "type": ["null", "string"]},
                {"name": "replaced", "type": {"type": "map", "values": ["null", "string"]}}]}}}]}
            """);

    private static final Outcome[] OUTCOMES = Outcome.values();

    private AvroAudit() {}

    @SuppressWarnings("EnumOrdinal") // An Avro enum is written as its position, and the schema has the same order.
    static void write(Audit audit, Encoder out) throws IOException {
        out.writeInt(audit.quality());
        out.writeArrayStart();
        out.setItemCount(audit.verdicts().size());
        for (Verdict verdict : audit.verdicts()) {
            out.writeString(verdict.service());
            out.writeString(verdict.rule());
            out.writeEnum(verdict.outcome().ordinal());
            ChangeWriter.writeOptional(verdict.reason(), out);
            out.writeMapStart();
            out.setItemCount(verdict.replaced().size());
            for (Map.Entry<String, @Nullable String> entry : verdict.replaced().entrySet()) {
                out.writeString(entry.getKey());
                ChangeWriter.writeOptional(entry.getValue(), out);
            }
            out.writeMapEnd();
        }
        out.writeArrayEnd();
    }

    static Audit read(Decoder in) throws IOException {
        int quality = in.readInt();
        List<Verdict> verdicts = new ArrayList<>();
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long i = 0; i < block; i++) {
                verdicts.add(new Verdict(
                        in.readString(), in.readString(), OUTCOMES[in.readEnum()], readOptional(in), readReplaced(in)));
            }
        }
        return new Audit(quality, verdicts);
    }

    private static Map<String, @Nullable String> readReplaced(Decoder in) throws IOException {
        long block = in.readMapStart();
        if (block == 0) {
            return Map.of();
        }
        Map<String, @Nullable String> replaced = new LinkedHashMap<>();
        for (; block > 0; block = in.mapNext()) {
            for (long i = 0; i < block; i++) {
                replaced.put(in.readString(), readOptional(in));
            }
        }
        return replaced;
    }

    private static @Nullable String readOptional(Decoder in) throws IOException {
        return in.readIndex() == 0 ? null : in.readString();
    }
}
