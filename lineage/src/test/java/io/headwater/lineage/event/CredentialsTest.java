package io.headwater.lineage.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.lineage.TestEvent;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db.example.test/d?password=CANARY&sslpassword=CANARY | postgres://db.example.test:5432
            jdbc:postgresql://db.example.test/d?user=a@b&password=CAN@CANARY       | postgres://db.example.test:5432
            jdbc:mysql://u:CANARY@db.example.test/d                                | mysql://db.example.test:3306
            jdbc:mariadb://u:a@b/?CANARY#;@db.example.test:3307/d?x=y              | mysql://db.example.test:3307
            mysql://u:CANARY=?CANARY@db.example.test                               | mysql://db.example.test:3306
            jdbc:oracle:thin:u/CANARY@//db.example.test:1521/s                     | oracle://db.example.test:1521
            jdbc:oracle:thin:u/CANARY@db.example.test:1521:sid                     | oracle://db.example.test:1521
            jdbc:sqlserver://db.example.test;user=u;password=CANARY                | sqlserver://db.example.test:1433
            jdbc:h2:mem:shop;PASSWORD=CANARY                                       | jdbc:h2:mem:shop
            kafka://SASL_SSL://B.example.test:9093,a.example.test                  | kafka://a.example.test:9092
            abfss://lake@account.example.test                                      | abfss://lake@account.example.test
            team: #7; night shift?                                                 | team: #7; night shift?
            """)
    void anAddressIsRebuiltFromAllowedParts(String given, String canonical) {
        assertThat(Namespaces.clean(given))
                .doesNotContain("CANARY")
                .isEqualTo(Namespaces.clean(Namespaces.clean(given)));
        assertThat(Namespaces.canonical(given)).isEqualTo(canonical);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Cannot reach postgres://u:CANARY@db/x today",
                "jdbc:oracle:thin:u/CANARY@db",
                "see jdbc:postgresql://db/x?ssl=true&password=CANARY",
                "CREATE TABLE t WITH ('connector' = 'jdbc', 'password' = 'CANARY x')",
                "CREATE USER u IDENTIFIED BY CANARY",
                "ALTER ROLE u PASSWORD 'CANARY'",
                "COPY t FROM 's3://b' CREDENTIALS 'aws_access_key_id=1;x=CANARY'",
                "database.password=CANARY",
                "https://CANARY@git.example.test/repo",
                "failed with password: CANARY",
                "{\"client_secret\":\"CANARY\"}"
            })
    void freeTextLosesItsSecrets(String text) {
        String redacted = Redaction.ofText(text);

        assertThat(redacted).doesNotContain("CANARY").isEqualTo(Redaction.ofText(redacted));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select password from users u join t on u.token = t.token",
                "ops@example.test",
                "http://host:8080/a@b",
                "hash(email)"
            })
    void otherTextStaysAsItIs(String text) {
        assertThat(Redaction.ofText(text)).isEqualTo(text);
    }

    @Test
    void anEventKeepsItsLineageAndNothingThatMayBeConfiguration() {
        TestEvent event = TestEvent.run("j", 1)
                .facet("documentation", Map.of("description", "kept", "password", "CANARY"))
                .facet("anything_else", Map.of("configs", List.of("x=CANARY")))
                .reads("jdbc:mysql://u:CANARY@db/d users(password)")
                .facet(
                        "dataSource",
                        Map.of("name", "jdbc:mysql://u:CANARY@db/d", "uri", "jdbc:mysql://db/d?anything=CANARY"))
                .writes("s3://b token=7")
                .copies("jdbc:mysql://u:CANARY@db/d users", "password");
        event.json.put("extra", "CANARY");

        Statement statement = EventReader.read(event.json).statement();

        assertThat(event.json.toString()).doesNotContain("CANARY").contains("kept");
        assertThat(statement.mentions())
                .extracting(mention -> mention.dataset().name())
                .containsExactly("d.users", "token=7");
        assertThat(statement.derivations().get(0).sources().get(0).links())
                .extracting(Link::toColumn)
                .containsExactly("password");
    }
}
