package io.headwater.benchmarks.lineage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.benchmarks.lineage.Estate.Feed;
import io.headwater.benchmarks.lineage.Estate.Job;
import io.headwater.benchmarks.lineage.Estate.Ref;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.UUID;

/** An estate's jobs as the OpenLineage events that a third party would send: no facet of Headwater's is in them. */
final class RunEvents {
    private static final String SPEC = "https://openlineage.io/spec/";
    private static final String PRODUCER = "urn:headwater:estate";

    private RunEvents() {}

    /** An event of the job's run number {@code run}. */
    static String of(Job job, String type, int run, Instant time) {
        ObjectNode event = JsonNodeFactory.instance
                .objectNode()
                .put("eventType", type)
                .put("eventTime", time.toString())
                .put("producer", PRODUCER)
                .put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent");
        byte[] runName = (run + "/" + job.name()).getBytes(StandardCharsets.UTF_8);
        event.putObject("run").put("runId", UUID.nameUUIDFromBytes(runName).toString());
        ObjectNode named =
                event.putObject("job").put("namespace", job.namespace()).put("name", job.name());
        facet(named, "jobType", "2-0-3/JobTypeJobFacet")
                .put("processingType", "STREAMING")
                .put("integration", "KAFKA_STREAMS")
                .put("jobType", "JOB");
        job.inputs().forEach(input -> dataset(event.withArray("inputs"), input));
        for (Feed feed : job.feeds()) {
            ObjectNode output = dataset(event.withArray("outputs"), feed.output());
            ObjectNode fields = facet(output, "columnLineage", "1-2-0/ColumnLineageDatasetFacet")
                    .putObject("fields");
            for (int c = 0; c < Estate.COLUMNS; c++) {
                ArrayNode sources = fields.putObject(Estate.column(c)).putArray("inputFields");
                for (Ref source : feed.sourcesOf(c)) {
                    named(sources, source).put("field", Estate.column(c));
                }
            }
        }
        return event.toString();
    }

    private static ObjectNode dataset(ArrayNode list, Ref ref) {
        ObjectNode dataset = named(list, ref);
        ArrayNode fields = facet(dataset, "schema", "1-1-1/SchemaDatasetFacet").putArray("fields");
        for (int c = 0; c < Estate.COLUMNS; c++) {
            fields.addObject().put("name", Estate.column(c)).put("type", Estate.type(c));
        }
        facet(dataset, "dataSource", "1-0-1/DatasourceDatasetFacet")
                .put("name", ref.namespace())
                .put("uri", ref.namespace());
        return dataset;
    }

    private static ObjectNode named(ArrayNode list, Ref ref) {
        return list.addObject().put("namespace", ref.namespace()).put("name", ref.name());
    }

    private static ObjectNode facet(ObjectNode owner, String key, String schema) {
        return owner.withObjectProperty("facets")
                .putObject(key)
                .put("_producer", PRODUCER)
                .put("_schemaURL", SPEC + "facets/" + schema + ".json");
    }
}
