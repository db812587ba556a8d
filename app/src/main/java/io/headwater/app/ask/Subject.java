package io.headwater.app.ask;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a question to the graph is about: a node or one of its columns, at some time. */
final class Subject extends Named {
    @Option(names = "--column", paramLabel = "COLUMN", description = "Follow only this column.")
    @Nullable
    String column;

    @Option(names = "--at", paramLabel = "TIME", description = "Answer as of this time, such as 2027-01-02T08:00:00Z.")
    private @Nullable String at;

    /** The parameters that every question about it has, in a map that the caller may add to. */
    Map<String, @Nullable Object> parameters() {
        Map<String, @Nullable Object> parameters = new HashMap<>();
        parameters.put("column", column);
        parameters.put("at", at);
        return parameters;
    }

    Optional<JsonNode> find(ServerOptions server) {
        return find(server, at);
    }
}
