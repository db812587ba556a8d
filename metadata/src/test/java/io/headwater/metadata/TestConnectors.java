package io.headwater.metadata;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** A source of two lines, and a sink that drops what it gets or, under the name {@code broken}, fails. */
public final class TestConnectors {
    static final String TOPIC = "two.lines";

    private static final String VERSION = "7.1";

    private TestConnectors() {}

    public static final class Source extends SourceConnector {
        private Map<String, String> settings;

        @Override
        public void start(Map<String, String> settings) {
            this.settings = settings;
        }

        @Override
        public Class<? extends Task> taskClass() {
            return Lines.class;
        }

        @Override
        public List<Map<String, String>> taskConfigs(int maxTasks) {
            return List.of(settings);
        }

        @Override
        public void stop() {}

        @Override
        public ConfigDef config() {
            return new ConfigDef();
        }

        @Override
        public String version() {
            return VERSION;
        }
    }

    public static final class Sink extends SinkConnector {
        private Map<String, String> settings;

        @Override
        public void start(Map<String, String> settings) {
            this.settings = settings;
        }

        @Override
        public Class<? extends Task> taskClass() {
            return Drop.class;
        }

        @Override
        public List<Map<String, String>> taskConfigs(int maxTasks) {
            return List.of(settings);
        }

        @Override
        public void stop() {}

        @Override
        public ConfigDef config() {
            return new ConfigDef();
        }

        @Override
        public String version() {
            return VERSION;
        }
    }

    public static final class Lines extends SourceTask {
        // Shared, since a rebalance starts the task again.
        private static final BlockingQueue<String> LEFT = new LinkedBlockingQueue<>(List.of("one", "two"));

        @Override
        public List<SourceRecord> poll() throws InterruptedException {
            String line = LEFT.poll(100, TimeUnit.MILLISECONDS);
            return line == null ? null : List.of(new SourceRecord(null, null, TOPIC, Schema.STRING_SCHEMA, line));
        }

        @Override
        public void start(Map<String, String> settings) {}

        @Override
        public void stop() {}

        @Override
        public String version() {
            return VERSION;
        }
    }

    public static final class Drop extends SinkTask {
        @Override
        public void start(Map<String, String> settings) {
            if (settings.get("name").equals("broken")) {
                throw new IllegalStateException("Broken on purpose");
            }
        }

        @Override
        public void put(Collection<SinkRecord> records) {}

        @Override
        public void stop() {}

        @Override
        public String version() {
            return VERSION;
        }
    }
}
