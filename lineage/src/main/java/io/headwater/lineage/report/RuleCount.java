package io.headwater.lineage.report;

import java.util.List;
import java.util.Map;

/** What one check has decided, from the counters {@code check.NAME.passed}, {@code .warned} and {@code .failed}. */
public record RuleCount(String name, long passed, long warned, long failed) {
    public static final String PREFIX = "check.";

    public static List<RuleCount> of(Map<String, Long> counters) {
        return counters.keySet().stream()
                .filter(key -> key.startsWith(PREFIX) && key.lastIndexOf('.') > PREFIX.length())
                .map(key -> key.substring(0, key.lastIndexOf('.')))
                .distinct()
                .map(check -> new RuleCount(
                        check.substring(PREFIX.length()),
                        counters.getOrDefault(check + ".passed", 0L),
                        counters.getOrDefault(check + ".warned", 0L),
                        counters.getOrDefault(check + ".failed", 0L)))
                .toList();
    }
}
