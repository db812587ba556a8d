package io.headwater.operations.alerts;

import io.headwater.runtime.Cluster;
import io.headwater.runtime.Stored;
import io.headwater.wire.Journal;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What one pipeline's alerts have told and still have to tell, in a compacted topic. For any thread. */
final class Memory implements AutoCloseable {
    static final String TOPIC = "_headwater.alerts";

    private final Journal journal;
    private final String standings;
    private final String beginnings;
    private final Map<String, Map<String, Standing>> byAlert = new HashMap<>();
    private final Map<String, Long> began = new HashMap<>();

    private record Beginning(long time) {}

    Memory(Cluster cluster, String pipeline) {
        this.journal = cluster.compactedJournal(TOPIC);
        this.standings = pipeline + "/standing/";
        this.beginnings = pipeline + "/beginning/";
    }

    /** Reads what other processes have written, and creates the topic if it is missing. */
    synchronized void refresh() {
        journal.readNew(record -> {
            String key = new String(record.key(), StandardCharsets.UTF_8);
            if (record.value() != null && key.startsWith(standings)) {
                note(read(record.value(), Standing.class));
            } else if (record.value() != null && key.startsWith(beginnings)) {
                began.put(key, read(record.value(), Beginning.class).time);
            }
        });
    }

    /** By subject. */
    synchronized Map<String, Standing> of(Alert alert) {
        return new TreeMap<>(byAlert.getOrDefault(alert.name(), Map.of()));
    }

    /** Returns once Kafka has it. */
    synchronized void keep(Standing standing) {
        write(standings + Standing.subject(standing.alert(), standing.subject()), standing);
        note(standing);
    }

    /** When an alert of this name first ran. If none ever has, that is at {@code otherwise}. */
    synchronized long beginning(Alert alert, long otherwise) {
        return began.computeIfAbsent(beginnings + alert.name(), key -> {
            write(key, new Beginning(otherwise));
            return otherwise;
        });
    }

    @Override
    public synchronized void close() {
        journal.close();
    }

    private void note(Standing standing) {
        byAlert.computeIfAbsent(standing.alert(), unused -> new HashMap<>()).put(standing.subject(), standing);
    }

    private void write(String key, Record value) {
        journal.append(key, Stored.write(value).getBytes(StandardCharsets.UTF_8));
    }

    private static <T extends Record> T read(byte[] value, Class<T> type) {
        return Stored.read(new String(value, StandardCharsets.UTF_8), type, TOPIC);
    }
}
