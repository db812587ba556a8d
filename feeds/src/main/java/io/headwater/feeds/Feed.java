package io.headwater.feeds;

import io.headwater.runtime.Glob;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.util.List;
import java.util.Map;

/**
 * What a feed sends. It is stored under the names of these components, and shown under them too.
 *
 * @param topics names or patterns
 * @param tables names or patterns, with or without the schema; empty for all
 * @param operations some of {@link #OPERATIONS}; empty for all
 * @param where column to the values, as a feed spells them, of which a row must have one
 * @param cloudevents whether each record travels in a CloudEvents envelope
 * @param commits whether the end of each transaction is sent, where the topic marks it
 */
public record Feed(
        String name,
        List<String> topics,
        List<String> tables,
        List<String> operations,
        Map<String, List<String>> where,
        boolean cloudevents,
        boolean commits) {
    public static final List<String> OPERATIONS = List.of("insert", "update", "delete", "upsert", "truncate", "ddl");

    static final String PATH = "/services/v2/stream";

    /** Checks the name, which stands as it is in addresses, keys and events. */
    public Feed {
        if (!name.matches("[\\w-]{1,100}")) {
            throw new HeadwaterException(
                    "Cannot make the feed: name it with up to 100 ASCII letters, digits, - and _.");
        }
    }

    /** All that these topics hold. */
    public static Feed of(String name, String... topics) {
        return new Feed(name, List.of(topics), List.of(), List.of(), Map.of(), false, false);
    }

    String path() {
        return PATH + "/" + name;
    }

    boolean sends(TableName table) {
        return tables.isEmpty() || tables.stream().anyMatch(typed -> fits(typed, table));
    }

    static boolean fits(String typed, TableName table) {
        Glob glob = new Glob(typed);
        return glob.matches(table.toString()) || glob.matches(table.table());
    }

    boolean sends(Kind kind) {
        return kind == Kind.COMMIT ? commits : operations.isEmpty() || operations.contains(kind.label());
    }
}
