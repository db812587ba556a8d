package io.headwater.metadata;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sorts this process's Kafka clients into apps, and looks at each once a second. Everything happens on one daemon
 * thread, which exists only while there is something to watch.
 */
final class Watcher {
    static final Watcher OF_THIS_PROCESS = new Watcher();

    private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
    private static final Pattern INSIDE_STREAMS = Pattern.compile(
            "(.+)-(?:(?:StreamThread|StateUpdater)-\\d+(-consumer|-restore-consumer|(?:-\\d+_\\d+)?-producer)|global-consumer)");
    private static final Duration EXIT_WAIT = Duration.ofSeconds(3);

    // An app that opens a client for each request stays one instance.
    private static final int LOOKS_WITHOUT_CLIENTS = 10;

    /** What kind of Kafka object a reporter was made for. */
    enum Role {
        CLIENT,
        STREAMS,
        CONNECT
    }

    private static final class Watched {
        final WatchedApp app;
        final MetadataPublisher publisher;
        int idleLooks;

        Watched(WatchedApp app, MetadataPublisher publisher) {
            this.app = app;
            this.publisher = publisher;
        }
    }

    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task, "headwater-reporter");
        thread.setDaemon(true);
        return thread;
    });
    private final Thread exitHook = new Thread(this::beforeExit, "headwater-reporter-exit");
    private final Map<Map<String, Object>, MetadataPublisher> publishers = new HashMap<>();
    private final Map<List<Object>, Watched> apps = new HashMap<>();
    private final Map<String, WatchedApp> streamsByClientId = new HashMap<>();
    private @Nullable Future<?> looking;

    private Watcher() {
        executor.setKeepAliveTime(5, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
        executor.setRemoveOnCancelPolicy(true);
    }

    /** Returns at once. Clients are taken in the order of these calls, and Streams makes its own reporter first. */
    void watch(Role role, AppSettings settings, ClientMetrics client) {
        executor.execute(() -> {
            if (!guarded(() -> sort(role, settings, client))) {
                client.ignore();
            }
        });
    }

    private void sort(Role role, AppSettings settings, ClientMetrics client) {
        if (looking == null) {
            Runtime.getRuntime().addShutdownHook(exitHook);
            looking = executor.scheduleWithFixedDelay(() -> look(false), 1, 1, TimeUnit.SECONDS);
        }
        String clientId = settings.text("client.id", "");
        Matcher inner = INSIDE_STREAMS.matcher(clientId);
        WatchedApp outer = role == Role.CLIENT && inner.matches() ? streamsByClientId.get(inner.group(1)) : null;
        if (outer != null && "-consumer".equals(inner.group(2))) {
            outer.add(client, settings);
        } else if (outer != null) {
            client.ignore();
        } else if (role == Role.STREAMS) {
            streamsByClientId.put(clientId, join(client, client, settings.preferring("producer."), StreamsApp::new));
        } else if (role == Role.CONNECT) {
            join(List.of(role, settings.text("group.id", "")), client, settings, ConnectWorker::new);
        } else {
            join(List.of(settings.namespace(), settings.name()), client, settings, PlainApp::new);
        }
    }

    private WatchedApp join(
            Object key,
            ClientMetrics client,
            AppSettings settings,
            BiFunction<MetadataPublisher, AppSettings, WatchedApp> create) {
        Watched watched = apps.computeIfAbsent(List.of(key, settings.topic("")), unused -> {
            MetadataPublisher publisher = publishers.computeIfAbsent(
                    Connection.identity(settings), identity -> new MetadataPublisher(settings.values()));
            return new Watched(create.apply(publisher, settings), publisher);
        });
        watched.app.add(client, settings);
        return watched.app;
    }

    private void look(boolean last) {
        apps.values().removeIf(watched -> {
            boolean readable = guarded(() -> watched.idleLooks = watched.app.look(last) ? 0 : watched.idleLooks + 1);
            int patience = watched.app instanceof PlainApp && !last ? LOOKS_WITHOUT_CLIENTS : 0;
            if (readable && watched.idleLooks <= patience) {
                return false;
            }
            watched.app.close();
            watched.app.forgetClients();
            streamsByClientId.values().remove(watched.app);
            return true;
        });
        List<MetadataPublisher> unused = new ArrayList<>(publishers.values());
        apps.values().forEach(watched -> unused.remove(watched.publisher));
        publishers.values().removeAll(unused);
        unused.forEach(MetadataPublisher::close);
        if (apps.isEmpty() && looking != null && !last) {
            looking.cancel(false);
            looking = null;
            removeExitHook();
        }
    }

    private void removeExitHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException e) {
            LOG.debug("The process is already ending");
        }
    }

    /** Lets a program that ends within a second or two be seen at all. */
    private void beforeExit() {
        try {
            executor.submit(() -> look(true)).get(EXIT_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("Cannot publish lineage before the process ends", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean guarded(Runnable work) {
        try {
            work.run();
            return true;
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("Cannot report this app's lineage; the app itself is not affected: {}", e.toString());
            LOG.debug("Cannot report this app's lineage", e);
            return false;
        }
    }
}
