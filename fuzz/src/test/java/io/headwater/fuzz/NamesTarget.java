package io.headwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headwater.databases.postgres.PostgresTypes;
import io.headwater.lineage.event.Namespaces;
import io.headwater.runtime.Glob;
import io.headwater.schematypes.Names;
import java.util.List;

/** Names of columns and topics, patterns of them, names of types, and lineage's namespaces. */
final class NamesTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        return Target.texts(
                "__a b_x0020数😀",
                "9z.order_*",
                "mood[] AS ENUM ('sad', 'it''s')",
                "pair AS ROW (a numeric(12,2), b code AS DOMAIN (timestamp(3) with time zone))",
                "jdbc:postgresql://u:p@[::1]:5432/db?password=x",
                "jdbc:oracle:thin:u/p@//db:1521/x",
                "kafka://SASL_SSL://b1:9092,b2");
    }

    @Override
    public void take(byte[] input) {
        String name = new String(input, UTF_8);
        String avro = Names.avro(name);
        String topic = Names.topicPart(name);
        Target.require(
                Names.decode(avro).equals(name) && Names.decode(topic).equals(name), "An encoded name reads back");
        Target.require(
                avro.matches("|(?!__[^x])[A-Za-z_]\\w*") && topic.matches("[\\w-]*"),
                "Avro and Kafka allow its letters");
        new Glob(name).matches(topic);
        PostgresTypes.logical(name);
        Namespaces.host(Namespaces.canonical(Namespaces.clean(name)));
    }
}
