package io.headwater.testing.faults;

import io.headwater.broker.EmbeddedBroker;
import io.headwater.testing.Daemon;
import io.headwater.testing.Ports;
import io.headwater.testing.TestProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/**
 * Three Kafka brokers, each a process of its own and behind a proxy. They keep Kafka's defaults for new topics, which
 * are one replica and one in sync.
 */
final class Brokers implements AutoCloseable {
    static final int COUNT = 3;

    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=%s
            log.dirs=%s
            controller.quorum.voters=%s
            listeners=CLIENTS://127.0.0.1:%s,BROKERS://127.0.0.1:%s,CONTROLLER://127.0.0.1:%s
            advertised.listeners=CLIENTS://127.0.0.1:%s,BROKERS://127.0.0.1:%5$s
            listener.security.protocol.map=CLIENTS:PLAINTEXT,BROKERS:PLAINTEXT,CONTROLLER:PLAINTEXT
            inter.broker.listener.name=BROKERS
            controller.listener.names=CONTROLLER
            offsets.topic.num.partitions=3
            transaction.state.log.num.partitions=3
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            transaction.abort.timed.out.transaction.cleanup.interval.ms=1000
            broker.session.timeout.ms=4000
            broker.heartbeat.interval.ms=500
            initial.broker.registration.timeout.ms=600000
            replica.lag.time.max.ms=10000
            log.cleaner.dedupe.buffer.size=8388608
            num.network.threads=1
            num.io.threads=2
            """;

    private final List<Daemon> processes = new ArrayList<>();
    private final List<TestProxy> proxies = new ArrayList<>();

    /** Starts them, and does not wait for them. */
    void start(Path folder) throws IOException {
        Uuid cluster = Uuid.randomUuid();
        int[] controllers = IntStream.generate(Ports::next).limit(COUNT).toArray();
        String voters = IntStream.range(0, COUNT)
                .mapToObj(node -> node + "@127.0.0.1:" + controllers[node])
                .collect(Collectors.joining(","));
        for (int node = 0; node < COUNT; node++) {
            Path data = Files.createDirectory(folder.resolve("broker-" + node));
            EmbeddedBroker.format(data, cluster, node);
            int port = Ports.next();
            TestProxy proxy = new TestProxy(port);
            proxies.add(proxy);
            Path settings = Files.writeString(
                    Path.of(data + ".properties"),
                    SETTINGS.formatted(node, data, voters, port, Ports.next(), controllers[node], proxy.port()));
            List<String> command = Daemon.java(Daemon.FRUGAL, "kafka.Kafka");
            command.add(settings.toString());
            Daemon process = new Daemon(new ProcessBuilder(command), Path.of(data + ".log"));
            processes.add(process);
            process.start();
        }
    }

    Daemon process(int node) {
        return processes.get(node);
    }

    TestProxy proxy(int node) {
        return proxies.get(node);
    }

    String bootstrapServers() {
        return proxies.stream().map(proxy -> "127.0.0.1:" + proxy.port()).collect(Collectors.joining(","));
    }

    Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", bootstrapServers(), "request.timeout.ms", 5000));
    }

    @Override
    public void close() {
        processes.forEach(Daemon::close);
        proxies.forEach(TestProxy::close);
    }
}
