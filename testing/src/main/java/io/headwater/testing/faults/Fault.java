package io.headwater.testing.faults;

import io.headwater.testing.Daemon;
import io.headwater.testing.TestProxy;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * One thing that goes wrong, and comes right again.
 *
 * @param role whose process it strikes, if it strikes one of Headwater's
 * @param pick chooses among the twins, the brokers or the databases
 * @param afterMillis the time since the fault before it began
 * @param forMillis how long it lasts
 */
record Fault(Kind kind, String role, int pick, int afterMillis, int forMillis) {
    /** Each with its share of a random run. */
    enum Kind {
        KILL("SIGKILL of a Headwater process", 22),
        FREEZE("SIGSTOP of a Headwater process", 20),
        TAKEOVER("SIGSTOP of each twin in turn, until the other has taken over", 5),
        KILL_BROKER("SIGKILL of a broker", 7),
        FREEZE_BROKER("SIGSTOP of a broker", 6),
        CRASH_DATABASE("Crash of a database", 10),
        CUT_DATABASE("Replies lost, then all connections to a database cut", 16),
        CUT_BROKER("Replies lost, then all clients' connections to a broker cut", 14);

        final String description;
        final int share;

        Kind(String description, int share) {
            this.description = description;
            this.share = share;
        }
    }

    /** Faults with the same victim do not overlap. */
    String victim(Site site) {
        return switch (kind) {
            case KILL, FREEZE, TAKEOVER -> role;
            case KILL_BROKER, FREEZE_BROKER -> broker(site).toString();
            case CUT_BROKER -> "the way to " + broker(site);
            case CRASH_DATABASE -> database(site).name();
            case CUT_DATABASE -> "the way to " + database(site).name();
        };
    }

    /** Returns once its cause is gone, which may be before anything has recovered. */
    void strike(Site site) throws InterruptedException {
        switch (kind) {
            case KILL -> kill(twins(site).get(pick % 2));
            case FREEZE -> freeze(twins(site).get(pick % 2));
            case TAKEOVER -> takeOver(site);
            case KILL_BROKER -> kill(broker(site));
            case FREEZE_BROKER -> freeze(broker(site));
            case CRASH_DATABASE ->
                outage(database(site).crash(), forMillis, database(site).start());
            case CUT_DATABASE -> cut(database(site).proxy());
            case CUT_BROKER -> cut(site.brokers.proxy(pick % Brokers.COUNT));
        }
    }

    /** Whichever twin was at work, it is frozen in one of the turns and wakes after the other has done its job. */
    private void takeOver(Site site) throws InterruptedException {
        for (int turn = pick; turn < pick + 2; turn++) {
            Daemon frozen = twins(site).get(turn % 2);
            frozen.freeze();
            site.awaitProgress();
            frozen.thaw();
        }
    }

    private void kill(Daemon process) throws InterruptedException {
        outage(process::kill, forMillis, process::start);
    }

    private void freeze(Daemon process) throws InterruptedException {
        outage(process::freeze, 2 * forMillis, process::thaw);
    }

    private void cut(TestProxy proxy) throws InterruptedException {
        outage(proxy::loseReplies, forMillis / 4, proxy::cut);
    }

    private static void outage(Runnable begin, int millis, Runnable end) throws InterruptedException {
        begin.run();
        TimeUnit.MILLISECONDS.sleep(millis);
        end.run();
    }

    private List<Daemon> twins(Site site) {
        return Objects.requireNonNull(site.twins.get(role));
    }

    private Daemon broker(Site site) {
        return site.brokers.process(pick % Brokers.COUNT);
    }

    private Site.Database database(Site site) {
        return site.databases.get(pick % 2);
    }
}
