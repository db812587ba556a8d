package io.headwater.benchmarks.pipeline;

import io.headwater.benchmarks.BrokerProcess;
import io.headwater.benchmarks.Child;
import io.headwater.benchmarks.Workspace;
import io.headwater.testing.Scratch;
import io.headwater.testing.TestPostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes the contenders through the stages, one process at a time, on the same servers and the same rows. */
record Race(Workspace workspace, TestPostgres postgres, BrokerProcess broker, Orders orders, Results results) {
    void run(List<Contender> contenders, Set<Stage> stages) throws Exception {
        for (Contender contender : contenders) {
            if (stages.contains(Stage.SNAPSHOT) || stages.contains(Stage.LOAD)) {
                Route route = route(contender);
                intoKafka(contender, route, Stage.SNAPSHOT, orders.rows());
                if (stages.contains(Stage.LOAD)) {
                    intoTarget(contender, route, Stage.LOAD);
                }
            }
            if (stages.contains(Stage.END_TO_END)) {
                intoTarget(contender, route(contender), Stage.END_TO_END);
            }
        }
        // Last, because it changes the source. All contenders read the very same log.
        if (stages.contains(Stage.LOG) || stages.contains(Stage.BACKLOG)) {
            Map<Contender, Route> routes = new LinkedHashMap<>();
            for (Contender contender : contenders) {
                Route route = route(contender);
                contender.createSlot(route);
                if (stages.contains(Stage.BACKLOG)) {
                    contender.fillTarget(route, orders);
                }
                routes.put(contender, route);
            }
            System.err.println("Writing the backlog");
            orders.writeBacklog();
            for (Map.Entry<Contender, Route> entry : routes.entrySet()) {
                intoKafka(entry.getKey(), entry.getValue(), Stage.LOG, orders.changes());
                if (stages.contains(Stage.BACKLOG)) {
                    intoTarget(entry.getKey(), entry.getValue(), Stage.BACKLOG);
                }
            }
        }
    }

    private Route route(Contender contender) throws Exception {
        Route route = new Route(Scratch.name("route"), orders.source(), postgres.database());
        contender.prepare(route);
        return route;
    }

    private void intoKafka(Contender contender, Route route, Stage stage, long rows) throws Exception {
        settle();
        try (TopicWatch watch = new TopicWatch(broker, route.topic(), contender::isRow);
                Child process = contender.start(route, stage)) {
            Duration time = watch.awaitRows(rows, process);
            results.add(stage, contender, new Measurement(time, process.peakBytes()));
        }
    }

    private void intoTarget(Contender contender, Route route, Stage stage) throws Exception {
        settle();
        try (Child process = contender.start(route, stage)) {
            Duration time = orders.awaitCopy(route.target(), process);
            results.add(stage, contender, new Measurement(time, process.peakBytes()));
        }
        route.target().execute("DROP TABLE orders CASCADE");
    }

    /** No stage pays for writing out what an earlier one left in PostgreSQL's buffers or the page cache. */
    private void settle() throws IOException {
        orders.source().execute("CHECKPOINT");
        workspace.run("sync", new ProcessBuilder("sync"));
    }
}
