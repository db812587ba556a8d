package io.headwater.metadata;

import java.util.ArrayList;
import java.util.List;

/** The Kafka clients of this process that make up one app. Used by the reporter's thread alone. */
abstract sealed class WatchedApp permits PlainApp, StreamsApp, ConnectWorker {
    private final List<ClientMetrics> clients = new ArrayList<>();

    void add(ClientMetrics client, AppSettings settings) {
        clients.add(client);
    }

    /**
     * Reads the clients' metrics and reports what they say.
     *
     * @param last whether the process is ending
     * @return whether any client is still open
     */
    final boolean look(boolean last) {
        List<ClientMetrics.Reading> readings = new ArrayList<>();
        clients.removeIf(client -> {
            boolean closed = client.closed();
            readings.addAll(client.read());
            return closed;
        });
        boolean open = !clients.isEmpty() && !last;
        report(readings, open);
        return open;
    }

    final void forgetClients() {
        clients.forEach(ClientMetrics::ignore);
    }

    abstract void report(List<ClientMetrics.Reading> readings, boolean open);

    /** Ends the app's instances. */
    abstract void close();
}
