package io.headwater.producers.mysql;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The transactions that have been read, under names that hold on every server of a replication topology. */
final class Gtids {
    private final boolean mariaDb;

    /** On MariaDB, each domain's last transaction. */
    private final Map<String, String> domains = new TreeMap<>();

    /** On MySQL, each source's ranges of numbers, from the first to the last. */
    private final Map<String, TreeMap<Long, Long>> sources = new TreeMap<>();

    private Gtids(boolean mariaDb) {
        this.mariaDb = mariaDb;
    }

    /** Reads the server's own spelling. Null for none, and for a set with MySQL's tags. */
    static @Nullable Gtids parse(@Nullable String text, boolean mariaDb) {
        if (text == null) {
            return null;
        }
        Gtids gtids = new Gtids(mariaDb);
        for (String entry : text.split("[,\\s]+", -1)) {
            if (!entry.matches("|\\d+-\\d+-\\d+|[-\\p{XDigit}]{36}(?::[-\\d]+)++")) {
                return null;
            } else if (!entry.isEmpty()) {
                gtids.add(entry);
            }
        }
        return gtids;
    }

    boolean isMariaDb() {
        return mariaDb;
    }

    /** Adds a transaction, or on MySQL some ranges of one source. */
    void add(String gtid) {
        if (mariaDb) {
            domains.put(gtid.substring(0, gtid.indexOf('-')), gtid);
            return;
        }
        String[] parts = gtid.split(":", -1);
        TreeMap<Long, Long> ranges = sources.computeIfAbsent(parts[0], source -> new TreeMap<>());
        for (int i = 1; i < parts.length; i++) {
            String[] ends = parts[i].split("-", -1);
            long first = Long.parseLong(ends[0]);
            long last = Long.parseLong(ends[ends.length - 1]);
            Map.Entry<Long, Long> before = ranges.floorEntry(first);
            if (before != null && before.getValue() >= first - 1) {
                first = before.getKey();
                last = Math.max(last, before.getValue());
            }
            Map<Long, Long> covered = ranges.subMap(first, true, last + 1, true);
            long end = covered.values().stream().reduce(last, Math::max);
            covered.clear();
            ranges.put(first, end);
        }
    }

    void addAll(Gtids others) {
        others.sources.forEach(
                (source, ranges) -> ranges.forEach((first, last) -> add(source + ":" + first + "-" + last)));
    }

    /** As MySQL's replicas send it. */
    byte[] encoded() {
        int size = 8
                + sources.values().stream()
                        .mapToInt(ranges -> 24 + 16 * ranges.size())
                        .sum();
        ByteBuffer out =
                ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).putLong(sources.size());
        sources.forEach((source, ranges) -> {
            out.put(HexFormat.of().parseHex(source.replace("-", ""))).putLong(ranges.size());
            ranges.forEach((first, last) -> out.putLong(first).putLong(last + 1));
        });
        return out.array();
    }

    @Override
    public String toString() {
        if (mariaDb) {
            return String.join(",", domains.values());
        }
        return sources.entrySet().stream()
                .map(source -> source.getValue().entrySet().stream()
                        .map(range -> ":" + range.getKey() + "-" + range.getValue())
                        .collect(Collectors.joining("", source.getKey(), "")))
                .collect(Collectors.joining(","));
    }
}
