package io.headwater.benchmarks.rules;

import io.headwater.rules.service.Clients;
import io.headwater.runtime.Cluster;
import io.headwater.wire.SchemaRegistry;
import io.headwater.wire.TopicRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.jspecify.annotations.Nullable;

/**
 * The benchmark's ten steps as a Kafka Streams app over {@code GenericRecord}, with the same output and audit. Its serde
 * keeps its reader, writer and buffers. It leaves out what the benchmark's rows never need: quarantine, deletes and old
 * rows.
 */
public final class HandWritten {
    private static final BigDecimal TAX = new BigDecimal("1.19");
    private static final BigDecimal LARGE = new BigDecimal("50000");
    private static final BigDecimal MEDIUM = new BigDecimal("1000");

    private final Schema output;
    private final Schema audit;
    private final Schema verdict;
    private final Mac mac = Mac.getInstance("HmacSHA256");

    private HandWritten(Schema output) throws GeneralSecurityException {
        this.output = output;
        this.audit = output.getField("__audit").schema().getTypes().get(1);
        this.verdict = audit.getField("verdicts").schema().getElementType();
        mac.init(new SecretKeySpec(RulesBenchmark.SECRET.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
    }

    /** Takes the brokers, the name of its output and group, the topic whose schema that has, and whether to tune Kafka. */
    public static void main(String[] arguments) throws GeneralSecurityException {
        Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", arguments[0]));
        TopicRegistry registry = new TopicRegistry(settings);
        Schema output = registry.latest(SchemaRegistry.subject(arguments[2])).orElseThrow();
        Serde<GenericRecord> serde =
                serde(registry, output, registry.register(SchemaRegistry.subject(arguments[1]), output));
        HandWritten rules = new HandWritten(output);

        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(RulesBenchmark.INPUT, Consumed.with(Serdes.ByteArray(), serde))
                .mapValues(rules::apply)
                .filter((key, row) -> row != null)
                .to(arguments[1], Produced.with(Serdes.ByteArray(), serde));

        if (Boolean.parseBoolean(arguments[3])) {
            settings.putAll(Cluster.withDefaults(Clients.DEFAULTS));
        }
        settings.put("application.id", arguments[1]);
        settings.put("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2);
        new KafkaStreams(builder.build(), new StreamsConfig(settings)).start();
    }

    private @Nullable GenericRecord apply(GenericRecord in) {
        GenericRecord out = new GenericData.Record(output);
        for (Schema.Field field : in.getSchema().getFields()) {
            out.put(field.name().equals("customer_id") ? "customer" : field.name(), in.get(field.pos()));
        }
        if (in.get("id") == null) {
            return out;
        }
        out.put("sku", in.get("sku").toString().strip().toUpperCase(Locale.ROOT));
        String email =
                in.get("email") == null ? null : in.get("email").toString().toLowerCase(Locale.ROOT);
        ByteBuffer unscaled = ((ByteBuffer) in.get("amount")).duplicate();
        byte[] digits = new byte[unscaled.remaining()];
        unscaled.get(digits);
        BigDecimal amount = new BigDecimal(new BigInteger(digits), 2);
        out.put(
                "gross",
                ByteBuffer.wrap(amount.multiply(TAX)
                        .setScale(2, RoundingMode.HALF_UP)
                        .unscaledValue()
                        .toByteArray()));
        out.put("size", amount.compareTo(LARGE) >= 0 ? "large" : amount.compareTo(MEDIUM) >= 0 ? "medium" : "small");
        if (amount.signum() < 0 || in.get("status").toString().equals("C")) {
            return null;
        }
        boolean address = email == null || (email.contains("@") && email.indexOf('.', email.indexOf('@')) > 0);
        int quantity = (Integer) in.get("quantity");
        boolean usual = quantity >= 1 && quantity <= 8;
        out.put("quantity", usual ? quantity : 8);
        out.put(
                "email",
                email == null ? null : HexFormat.of().formatHex(mac.doFinal(email.getBytes(StandardCharsets.UTF_8))));

        GenericRecord record = new GenericData.Record(audit);
        record.put("quality", (100 + (address ? 100 : 50) + (usual ? 100 : 50)) / 3);
        record.put(
                "verdicts",
                List.of(
                        verdict("amount is not negative", null, Map.of()),
                        verdict("email is an address", address ? null : "email like '%@%.%' is false", Map.of()),
                        verdict(
                                "quantity is usual",
                                usual ? null : "quantity between 1 and 8 is false",
                                usual ? Map.of() : Map.of("quantity", Integer.toString(quantity)))));
        out.put("__audit", record);
        return out;
    }

    private GenericRecord verdict(String rule, @Nullable String warning, Map<String, String> replaced) {
        GenericRecord record = new GenericData.Record(verdict);
        record.put("service", "cleanser");
        record.put("rule", rule);
        record.put(
                "outcome",
                new GenericData.EnumSymbol(verdict.getField("outcome").schema(), warning == null ? "PASS" : "WARN"));
        record.put("reason", warning);
        record.put("replaced", replaced);
        return record;
    }

    private static Serde<GenericRecord> serde(SchemaRegistry registry, Schema output, int id) {
        Map<Integer, GenericDatumReader<GenericRecord>> readers = new HashMap<>();
        GenericDatumWriter<GenericRecord> writer = new GenericDatumWriter<>(output);
        byte[] header = ByteBuffer.allocate(5).put((byte) 0).putInt(id).array();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(header, null);
        return Serdes.serdeFrom(
                (topic, record) -> {
                    try {
                        bytes.reset();
                        encoder.writeFixed(header);
                        writer.write(record, encoder);
                        encoder.flush();
                        return bytes.toByteArray();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                (topic, value) -> {
                    try {
                        return readers.computeIfAbsent(
                                        ByteBuffer.wrap(value).getInt(1),
                                        known -> new GenericDatumReader<>(
                                                registry.schema(known).orElseThrow()))
                                .read(
                                        null,
                                        DecoderFactory.get()
                                                .binaryDecoder(
                                                        value, header.length, value.length - header.length, decoder));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }
}
