package io.headwater.example;

import io.headwater.metadata.AppLineage;
import io.headwater.metadata.Column;
import io.headwater.metadata.ColumnEdge;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;

/** Sums the amounts of orders per customer, and sets large orders aside. A record is a customer and an amount in cents. */
public final class OrderTotals {
    private static final String ORDERS = "orders";
    private static final String TOTALS = "order-totals";
    private static final String LARGE = "large-orders";

    private OrderTotals() {}

    /** Takes the broker's address; the default is {@code localhost:9092}. */
    public static void main(String[] args) throws ExecutionException, InterruptedException {
        Properties settings = new Properties();
        settings.put("application.id", "order-totals-app");
        settings.put("bootstrap.servers", args.length > 0 ? args[0] : "localhost:9092");
        settings.put("commit.interval.ms", "500");
        createTopics(settings);

        // This one setting puts the app and its three topics into the graph.
        settings.put(
                "metric.reporters",
                "org.apache.kafka.common.metrics.JmxReporter,io.headwater.metadata.LineageReporter");

        // Optional: what no one can see from outside the code.
        AppLineage lineage = AppLineage.of(settings).owners("team-orders").description("Sums orders per customer");
        Dataset orders = lineage.topic(ORDERS)
                .withColumns(Column.of("customer", "string").withTags("pii"), Column.of("amount", "long"));
        Dataset totals = lineage.topic(TOTALS).withColumns(Column.of("customer", "string"), Column.of("total", "long"));
        lineage.declare(Flow.of(
                "totals",
                List.of(orders),
                totals,
                List.of(
                        ColumnEdge.copied(orders, "customer", "customer"),
                        ColumnEdge.computed(orders, "amount", "total", "sum(amount)"))));

        KafkaStreams streams = new KafkaStreams(topology(), settings);
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
        System.out.println("Reading " + ORDERS + "; stop with Ctrl-C");
    }

    private static Topology topology() {
        StreamsBuilder builder = new StreamsBuilder();
        Produced<String, Long> written = Produced.with(Serdes.String(), Serdes.Long());
        KStream<String, Long> orders = builder.stream(ORDERS, Consumed.with(Serdes.String(), Serdes.Long()));
        orders.filter((customer, cents) -> cents >= 100_000).to(LARGE, written);
        orders.groupByKey()
                .reduce(Long::sum, Materialized.as("totals"))
                .toStream()
                .to(TOTALS, written);
        return builder.build();
    }

    private static void createTopics(Properties settings) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(settings)) {
            var existing = admin.listTopics().names().get();
            admin.createTopics(List.of(ORDERS, TOTALS, LARGE).stream()
                            .filter(topic -> !existing.contains(topic))
                            .map(topic -> new NewTopic(topic, 1, (short) -1))
                            .toList())
                    .all()
                    .get();
        }
    }
}
