package io.headwater.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One path through a service: every input feeds the output, and feeds nothing else by way of this flow.
 *
 * @param id names the flow within its service, the same in every instance and after a restart
 * @param output null for a service that only reads
 * @param certainty {@code DECLARED} if {@code edges} are all there are; {@code INFERRED} if code that cannot be seen
 *     into fills the other columns; {@code UNKNOWN} if the inputs may not reach the output at all
 * @param properties settings that decide how the flow takes a schema change, such as {@code on-drop-column}
 */
public record Flow(
        String id,
        List<Dataset> inputs,
        @Nullable Dataset output,
        List<ColumnEdge> edges,
        Certainty certainty,
        Map<String, String> properties) {

    public Flow {
        inputs = List.copyOf(inputs);
        edges = List.copyOf(edges);
        properties = Map.copyOf(properties);
    }

    /** A flow whose column edges are all known. */
    public static Flow of(String id, List<Dataset> inputs, Dataset output, List<ColumnEdge> edges) {
        return new Flow(id, inputs, output, edges, Certainty.DECLARED, Map.of());
    }

    /** A flow that copies each column of the input to the output's column of the same name, where there is one. */
    public static Flow copy(String id, Dataset input, Dataset output) {
        Set<String> kept = output.columns().stream().map(Column::name).collect(Collectors.toSet());
        List<ColumnEdge> edges = input.columns().stream()
                .map(Column::name)
                .filter(kept::contains)
                .map(column -> ColumnEdge.copied(input, column, column))
                .toList();
        return of(id, List.of(input), output, edges);
    }

    /** A flow whose column edges are not known. */
    public static Flow opaque(String id, List<Dataset> inputs, @Nullable Dataset output) {
        return new Flow(id, inputs, output, List.of(), Certainty.INFERRED, Map.of());
    }

    public Flow withCertainty(Certainty certainty) {
        return new Flow(id, inputs, output, edges, certainty, properties);
    }

    public Flow withProperty(String key, String value) {
        Map<String, String> more = new HashMap<>(properties);
        more.put(key, value);
        return new Flow(id, inputs, output, edges, certainty, more);
    }
}
