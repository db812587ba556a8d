package io.headwater.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.operations.alerts.Alert;
import io.headwater.operations.alerts.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertSectionTest {
    @TempDir
    Path folder;

    @Test
    void conditionsAreReadAsPeopleTypeThem() throws IOException {
        List<Alert> alerts = read(Stream.of(
                        "lag > 30s",
                        "LAG>1.5\u00a0min",
                        "lag > 100 rows",
                        "log > 2GiB",
                        "quality < 99.5%",
                        "Schema changes",
                        "down",
                        "down")
                .map(when -> "{when: \"" + when + "\", email: {to: ops@example.com, host: localhost}}")
                .collect(Collectors.joining(", ")));

        assertThat(alerts)
                .extracting(Alert::condition)
                .containsExactly(
                        new Condition.LagOver(30_000),
                        new Condition.LagOver(90_000),
                        new Condition.RowsOver(100),
                        new Condition.LogOver(2L << 30),
                        new Condition.QualityUnder(99.5),
                        new Condition.SchemaChange(),
                        new Condition.Down(),
                        new Condition.Down());
        assertThat(alerts).extracting(Alert::name).endsWith("down", "down #2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {when: "lag > 30", webhook: "http://localhost/s3cret"}                              | such as lag > 30s
            {when: "quality < 101", webhook: "http://localhost/s3cret"}                         | from 0 to 100
            {when: down}                                                                        | Add webhook or email
            {when: down, webhook: "http://localhost/s3cret path"}                               | percent-encoded
            {when: down, webhook: "localhost/s3cret"}                                           | https://host/path
            {when: down, webhook: {url: "http://localhost", headers: {X-Key: "s3cret\\nmore"}}} | the header X-Key
            {when: down, services: lodaer, webhook: "http://localhost/s3cret"}                  | no service lodaer
            {when: schema-change, for: 1m, webhook: "http://localhost/s3cret"}                  | does not last
            {when: down, email: {to: ops, host: localhost}}                                     | a mail address
            {when: down, email: {to: a@example.com, host: "smtp://u:s3cret@localhost"}}         | only a name
            {when: down, email: {to: a@example.com, host: localhost, password: s3cret}}         | user is missing
            """)
    void aMistakeIsNamedWithoutItsSecret(String alert, String cure) {
        assertThatThrownBy(() -> read(alert))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(cure)
                .hasMessageNotContaining("s3cret");
    }

    private List<Alert> read(String alerts) throws IOException {
        return PipelineFile.read(Files.writeString(folder.resolve("shop.yaml"), "alerts: [" + alerts + "]"))
                .alerts();
    }
}
