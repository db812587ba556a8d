package io.headwater.feeds;

import io.headwater.schematypes.ChangeType;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One client's way through one partition. It keeps no record, so a client that waits holds no memory. For one thread. */
final class Lane {
    final PartitionLog log;

    /** Of all partitions of its topic, itself among them. */
    final List<Lane> siblings;

    final History history;
    private final Logs logs;
    private final long headAtStart;
    private @Nullable Instant since;
    private long next;
    private boolean inSnapshot;
    private @Nullable Page page;
    private int index;
    private @Nullable Stamp upcoming;
    private boolean atMark;

    Lane(Logs logs, PartitionLog log, List<Lane> siblings, Position.Place place, @Nullable Instant since) {
        this.logs = logs;
        this.log = log;
        this.siblings = siblings;
        this.history = new History(logs, log, place.offset());
        this.headAtStart = log.head();
        this.since = place.begun() ? null : since;
        this.next = place.offset();
        this.inSnapshot = place.inSnapshot();
    }

    Position.Place place() {
        return new Position.Place(next, since == null, inSnapshot);
    }

    boolean isTooOld(Entry entry) {
        return since != null && entry.time().isBefore(since);
    }

    /** Of the next record; null if there is none yet. */
    @Nullable
    Stamp upcoming() {
        if (upcoming == null) {
            Entry entry = peek();
            if (entry != null) {
                upcoming = entry.stamp();
                atMark = entry.type().isMark() && !isTooOld(entry);
            }
        }
        return upcoming;
    }

    /** Whether the next record, which {@link #upcoming} has found, is a mark. */
    boolean atMark() {
        return atMark;
    }

    /** Whether the next record was there when the client came. */
    boolean inBacklog() {
        return next < headAtStart;
    }

    /** Whether the next record is at hand. */
    boolean withinPage() {
        List<Entry> entries = page == null ? null : page.entries();
        return entries != null && index < entries.size();
    }

    /** The next record, which {@link #upcoming} has found. */
    Entry entry() {
        return Objects.requireNonNull(peek());
    }

    void pass(Entry entry) {
        if (!isTooOld(entry)) {
            since = null;
        }
        if (entry.type() == ChangeType.SNAPSHOT_START || entry.type() == ChangeType.SNAPSHOT_END) {
            inSnapshot = entry.type() == ChangeType.SNAPSHOT_START;
        }
        history.note(entry);
        next = entry.next();
        index++;
        upcoming = null;
        atMark = false;
    }

    private @Nullable Entry peek() {
        List<Entry> entries = page == null ? null : page.entries();
        while (entries == null || index >= entries.size()) {
            if (next >= log.head() && upcoming == null) {
                log.throwIfFailed();
                return null;
            }
            if (page != null) {
                logs.leave(page);
            }
            page = logs.page(log, next);
            entries = page.entries();
            if (entries != null) {
                index = 0;
                while (index < entries.size() && entries.get(index).offset() < next) {
                    index++;
                }
                next = index < entries.size() ? next : page.next;
            }
        }
        return entries.get(index);
    }
}
