package io.headwater.feeds;

import io.headwater.runtime.Checkup;
import io.headwater.runtime.Glob;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.SharedTopics;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says which tables a feed would send, and which of its settings fit none. */
public final class FeedCheck {
    private FeedCheck() {}

    public static void run(Feed feed, Checkup checkup) {
        List<Glob> wanted = feed.topics().stream().map(Glob::new).toList();
        checkup.requireTopics(wanted);
        Set<String> topics = Glob.selectTopics(
                wanted,
                checkup.topics().keySet().stream()
                        .map(SharedTopics::topicOf)
                        .distinct()
                        .toList());
        List<TableSchema> tables = checkup.topics().entrySet().stream()
                .filter(table -> topics.contains(SharedTopics.topicOf(table.getKey())))
                .map(Map.Entry::getValue)
                .toList();
        for (String typed : feed.tables()) {
            if (!tables.isEmpty() && tables.stream().noneMatch(table -> Feed.fits(typed, table.name()))) {
                checkup.problem("The setting tables names " + typed + ", and the feed's topics have no such table.");
            }
        }
        tables.stream().filter(table -> feed.sends(table.name())).forEach(table -> check(feed, table, checkup));
    }

    private static void check(Feed feed, TableSchema table, Checkup checkup) {
        try {
            List<String> deciding = new RowFilter(feed, table).columns(table);
            checkup.passed("It sends " + table.name() + "."
                    + (deciding.isEmpty() ? "" : " Its rows are chosen by " + String.join(", ", deciding) + "."));
        } catch (HeadwaterException e) {
            checkup.problem(String.valueOf(e.getMessage()));
        }
    }
}
