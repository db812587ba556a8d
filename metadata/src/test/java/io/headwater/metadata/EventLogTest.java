package io.headwater.metadata;

import static io.headwater.metadata.Published.declaration;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventLogTest {
    private static final String RUN = UUID.randomUUID().toString();
    private static final Dataset TOPIC = Dataset.topic("broker1:9092", null, "sales")
            .withColumns(
                    new Column("id", "BIGINT", false, true),
                    Column.of("email", "VARCHAR(80)").withTags("pii"));
    private static final Dataset TABLE = Dataset.table("postgres", "db2", 5432, "dwh.public.sales")
            .withColumns(Column.of("email", "character(64)").withLogicalType("CHAR(64)"))
            .withOwners("team-dwh")
            .withDescription("Every sale");

    private final ServiceReport report = ServiceReport.unpublished("shop", "warehouse-loader", "loader");
    private final EventLog log = new EventLog(new Origin("etl1", "kafka://broker1:9092", "cluster-1"));

    @Test
    void theOfficialClientReadsEveryEventAndFacet() {
        report.declare(Flow.of(
                        "sales",
                        List.of(TOPIC),
                        TABLE,
                        List.of(
                                ColumnEdge.masked(TOPIC, "email", "email", "hash(email)"),
                                ColumnEdge.filters(TOPIC, "id", "id > 0")))
                .withProperty("on-drop-column", "keep"));
        report.declare(Flow.opaque("audit", List.of(TOPIC), null));
        report.ranDdl(TABLE, "CREATE TABLE sales (email character(64))");
        report.owners("team-etl");
        report.tags("nightly");
        report.complete();
        report.close();
        List<ObjectNode> json = next();
        List<OpenLineage.RunEvent> events = json.stream()
                .map(event -> OpenLineageClientUtils.runEventFromJson(event.toString()))
                .toList();

        assertThat(events)
                .extracting(event -> event.getEventType().name())
                .containsExactly("START", "RUNNING", "RUNNING", "RUNNING", "COMPLETE");
        assertThat(events).allSatisfy(event -> {
            assertThat(event.getRun().getRunId()).hasToString(RUN);
            assertThat(event.getJob().getFacets().getJobType().getProcessingType())
                    .isEqualTo("STREAMING");
        });
        var input = events.get(1).getInputs().get(0).getFacets();
        assertThat(input.getSchema().getFields())
                .extracting(field -> field.getType())
                .containsExactly("BIGINT", "VARCHAR(80)");
        assertThat(input.getTags().getTags().get(0).getField()).isEqualTo("email");
        var output = events.get(1).getOutputs().get(0).getFacets();
        assertThat(output.getOwnership().getOwners().get(0).getName()).isEqualTo("team-dwh");
        assertThat(output.getDocumentation().getDescription()).isEqualTo("Every sale");
        var mask = output.getColumnLineage()
                .getFields()
                .getAdditionalProperties()
                .get("email")
                .getInputFields()
                .get(0)
                .getTransformations()
                .get(0);
        assertThat(mask.getMasking()).isTrue();
        assertThat(mask.getDescription()).isEqualTo("hash(email)");
        assertThat(output.getColumnLineage()
                        .getDataset()
                        .get(0)
                        .getTransformations()
                        .get(0)
                        .getType())
                .isEqualTo("INDIRECT");
        assertThat(events.get(3)
                        .getJob()
                        .getFacets()
                        .getOwnership()
                        .getOwners()
                        .get(0)
                        .getName())
                .isEqualTo("team-etl");
        assertThat(json.get(1).at("/inputs/0/facets/headwater_source/clusterId").asText())
                .isEqualTo("cluster-1");
        assertThat(declaration(json.get(1))
                        .at("/flow/properties/on-drop-column")
                        .asText())
                .isEqualTo("keep");
        assertThat(declaration(json.get(2)).at("/ddl/statement").asText()).startsWith("CREATE TABLE");
    }

    @Test
    void onlyWhatChangedIsSaidAgain() {
        report.declare(Flow.copy("a", TOPIC, TABLE));
        report.declare(Flow.copy("b", TOPIC, TABLE));
        assertThat(says()).containsExactly("flow", "flow");
        report.complete();
        assertThat(says()).containsExactly("list");
        report.declare(Flow.copy("a", TOPIC, TABLE));
        report.complete();
        assertThat(says()).isEmpty();
        report.declare(Flow.copy("a", TOPIC, TABLE.withColumns(Column.of("email", "text"))));
        assertThat(says()).containsExactly("flow");
    }

    @Test
    void aFlowHandedToAnotherInstanceStaysListed() {
        report.declare(Flow.copy("a", TOPIC, TABLE));
        report.declare(Flow.copy("b", TOPIC, TABLE));
        report.complete(List.of("a", "b", "c"));
        next();
        report.withdraw("b");
        assertThat(next()).singleElement().satisfies(list -> {
            assertThat(declaration(list).get("held")).hasToString("[\"a\"]");
            assertThat(declaration(list).get("all")).hasToString("[\"a\",\"b\",\"c\"]");
        });
    }

    @Test
    void aWithdrawalIsSaidEvenBeforeTheSetIsCompleteAndEachTime() {
        for (int round = 0; round < 2; round++) {
            report.declare(Flow.copy("a", TOPIC, TABLE));
            assertThat(says()).containsExactly("flow");
            report.withdraw("a");
            assertThat(next()).singleElement().satisfies(list -> {
                assertThat(declaration(list).get("held")).isEmpty();
                assertThat(declaration(list).has("all")).isFalse();
            });
        }
    }

    @Test
    void timeRisesWithTheSequence() {
        List<ObjectNode> events = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            report.declare(Flow.copy("flow " + i, TOPIC, TABLE));
            events.addAll(i % 7 == 3 ? next() : List.of());
        }
        assertThat(events)
                .hasSize(200)
                .extracting(event -> Instant.parse(event.get("eventTime").asText()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(declaration(events.get(199)).get("sequence").asInt()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Broker1:9092, broker2:9092|kafka://broker1:9092|false",
                "SASL_SSL://my_broker:9093|kafka://my_broker:9093|false",
                "[::1]:9092|kafka://[::1]:9092|true",
                "127.0.0.1:9092|kafka://127.0.0.1:9092|true",
                "localhost.example.test:9092|kafka://localhost.example.test:9092|false"
            })
    void theFirstBrokerNamesATopic(String servers, String namespace, boolean loopback) {
        assertThat(Dataset.topic(servers, null, "t").namespace()).isEqualTo(namespace);
        assertThat(Dataset.topic(servers, null, "t").source().loopback()).isEqualTo(loopback);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "u:CANARY@db1",
                "db1/erp?password=CANARY",
                "jdbc:postgresql://db1?password=CANARY",
                "db1;PASSWORD=CANARY"
            })
    void aHostThatIsPartOfAUrlIsRefusedWithoutBeingRepeated(String host) {
        assertThatThrownBy(() -> Dataset.table("postgres", host, 5432, "t"))
                .hasMessageContaining("bare scheme and host")
                .message()
                .doesNotContainIgnoringCase("canary");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"formatVersion\":2}|Upgrade Headwater",
                "{\"formatVersion\":1}|namespace is missing",
                "[]|no formatVersion",
                "''|no formatVersion"
            })
    void aStatusThatCannotBeReadSaysWhy(String value, String message) {
        assertThatThrownBy(() -> InstanceStatus.parse(value.getBytes(UTF_8)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(message);
    }

    private List<ObjectNode> next() {
        List<ObjectNode> events = new ArrayList<>();
        log.next(report.takeDeclaration(), report.status(RUN, "etl1", 5_000, null))
                .forEachRemaining(events::add);
        return events;
    }

    private List<String> says() {
        return next().stream()
                .map(event -> declaration(event).get("says").asText())
                .toList();
    }
}
