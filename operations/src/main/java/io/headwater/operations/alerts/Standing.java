package io.headwater.operations.alerts;

import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * How one alert stands for one service or dataset. A change and the duty to tell of it are stored as one record, so
 * after any crash they agree.
 *
 * @param last the newest notice
 * @param owed the deliveries that have not succeeded, oldest first
 */
record Standing(String alert, Notice last, List<Delivery> owed) {
    static final int MOST_OWED = 200;

    record Delivery(String channel, Notice notice) {}

    /** Tells a service or dataset from all others. */
    String subject() {
        return subject(last.namespace(), last.name());
    }

    static String subject(String namespace, String name) {
        return namespace.replace("/", "//") + "/." + name;
    }

    /** With a notice that every channel of the alert is yet to get. */
    static Standing of(Alert alert, List<Delivery> earlier, Notice notice) {
        List<Delivery> owed = new ArrayList<>(earlier);
        alert.channels().forEach(channel -> owed.add(new Delivery(channel.name(), notice)));
        if (owed.size() > MOST_OWED) {
            LoggerFactory.getLogger(Standing.class)
                    .warn(
                            "Giving up the oldest undelivered notice of the alert {} on {}.",
                            alert.name(),
                            notice.name());
        }
        return new Standing(
                alert.name(), notice, List.copyOf(owed.subList(Math.max(0, owed.size() - MOST_OWED), owed.size())));
    }

    Standing without(Delivery delivered) {
        return new Standing(
                alert, last, owed.stream().filter(one -> !one.equals(delivered)).toList());
    }
}
