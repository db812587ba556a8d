package io.headwater.feeds;

import io.headwater.schematypes.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What came before a lane's next record. What lies before the client's start is read only when it is asked for, so a
 * client that resumes gets the same as one that never left. For one thread.
 */
final class History {
    /** How many offsets before its start a client looks for a table's earlier schema. */
    private static final long REACH = 500_000;

    private final Logs logs;
    private final PartitionLog log;
    private final long start;
    private final Map<TableName, Table> tables = new HashMap<>();
    private @Nullable Table lastTable;
    private @Nullable Stamp last;
    private long knownFrom;
    private long floor = -1;

    History(Logs logs, PartitionLog log, long start) {
        this.logs = logs;
        this.log = log;
        this.start = start;
        this.knownFrom = start;
    }

    void note(Entry entry) {
        if (entry.fault() == null) {
            last = entry.stamp();
            if (!entry.table().equals(lastTable)) {
                lastTable = entry.table();
                tables.put(lastTable.schema.name(), lastTable);
            }
        }
    }

    /** Of the last record, if one is known. */
    @Nullable
    Stamp last() {
        lookBackUntil(() -> last != null);
        return last;
    }

    /** The schema of the table's last record, if one is known. */
    @Nullable
    Table table(TableName name) {
        lookBackUntil(() -> tables.containsKey(name));
        return tables.get(name);
    }

    /** After a search that found nothing: whether there is nothing to find. */
    boolean isWhole() {
        return knownFrom == 0;
    }

    private void lookBackUntil(BooleanSupplier found) {
        for (long window = 16; !found.getAsBoolean() && knownFrom > floor() && start <= log.head(); window *= 8) {
            read(Math.max(floor(), knownFrom - window));
        }
    }

    private long floor() {
        if (floor < 0) {
            floor = start == 0 ? 0 : Math.max(logs.beginning(log), start - REACH);
        }
        return floor;
    }

    private void read(long from) {
        Map<TableName, Table> found = new HashMap<>();
        Stamp newest = null;
        for (long offset = from; offset < knownFrom; ) {
            Page page = logs.page(log, offset);
            List<Entry> entries = page.entries();
            if (entries != null) {
                for (Entry entry : entries) {
                    if (entry.offset() >= offset && entry.offset() < knownFrom && entry.fault() == null) {
                        found.put(entry.table().schema.name(), entry.table());
                        newest = entry.stamp();
                    }
                }
                offset = page.next;
            }
        }
        found.forEach(tables::putIfAbsent);
        last = last == null ? newest : last;
        knownFrom = from;
    }
}
