package io.headwater.producers.mysql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The events of XA transactions, which are logged when they are prepared, held until their outcome is logged too. */
final class Prepared {
    private static final long MOST_BYTES = 32 << 20;

    private final Map<String, List<Event>> waiting = new HashMap<>();
    private @Nullable List<Event> open;
    private String name = "";
    private long bytes;

    void begin() {
        open = new ArrayList<>();
    }

    /** Takes an event of the transaction that is being read. One that is too large is given up. */
    void add(Event event) {
        if (open != null) {
            open.add(event);
            bytes += event.bytes().length;
            if (bytes > MOST_BYTES) {
                giveUp();
            }
        }
    }

    void giveUp() {
        release(open);
        open = null;
    }

    /** Names the transaction that is being read. */
    void end(String xid) {
        name = xid;
        if (open != null) {
            waiting.put(xid, open);
        }
        open = null;
    }

    String lastName() {
        return name;
    }

    /** Null if it was given up, or prepared before the place from which this process has read. */
    @Nullable
    List<Event> take(String xid) {
        List<Event> events = waiting.remove(xid);
        release(events);
        return events;
    }

    private void release(@Nullable List<Event> events) {
        if (events != null) {
            bytes -= events.stream().mapToLong(event -> event.bytes().length).sum();
        }
    }
}
