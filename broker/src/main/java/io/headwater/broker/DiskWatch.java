package io.headwater.broker;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.internals.Exit;
import org.slf4j.LoggerFactory;

/**
 * Ends the process, and says why, shortly before the broker's disk is full. Kafka by itself halts with stack traces, or,
 * if the write that fails is to a mapped index, goes on with a partition that takes no more records. All that has been
 * acknowledged is on disk by then, so this is no worse than a kill.
 */
final class DiskWatch implements AutoCloseable {
    private static final long MIB = 1 << 20;
    private static final long LARGEST_RESERVE = 64 * MIB;
    private static final long INTERVAL_MILLIS = 100;

    private final File folder;
    private final long reserve;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread watcher = new Thread(work, "disk-watch");
        watcher.setDaemon(true);
        return watcher;
    });

    /** Takes a folder that exists. Refuses one that would be full again at once. */
    DiskWatch(Path folder) throws DiskFullException {
        this.folder = folder.toAbsolutePath().toFile();
        this.reserve = Math.min(LARGEST_RESERVE, this.folder.getTotalSpace() / 16);
        Optional<String> shortage = shortage(2 * reserve);
        if (shortage.isPresent()) {
            throw new DiskFullException(shortage.get());
        }
    }

    void start() {
        Exit.setHaltProcedure((code, message) -> halt(shortage(2 * reserve)
                .orElse("it cannot use " + folder + ". Nothing is lost. See that its disk is sound, and that no"
                        + " quota or limit keeps its files from growing, then start again.")));
        var unused = thread.scheduleWithFixedDelay(
                () -> shortage(reserve).ifPresent(DiskWatch::halt), 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    /** A folder that has gone reports no space at all, which is for Kafka to find. */
    private Optional<String> shortage(long needed) {
        long free = folder.getUsableSpace();
        return free >= needed || folder.getTotalSpace() == 0
                ? Optional.empty()
                : Optional.of("the disk that holds " + folder + " is full, with " + free / MIB + " MiB left. Nothing is"
                        + " lost. Make room for at least " + (2 * reserve / MIB + 1)
                        + " MiB, or move the folder and set embedded-kafka: {data-dir: ...}, then start again.");
    }

    private static synchronized void halt(String reason) {
        LoggerFactory.getLogger(DiskWatch.class).error("The embedded Kafka has to stop: {}", reason);
        Runtime.getRuntime().halt(1);
    }
}
