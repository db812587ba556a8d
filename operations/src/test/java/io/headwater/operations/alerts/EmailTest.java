package io.headwater.operations.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.junit5.GreenMailExtension;
import com.icegreen.greenmail.util.ServerSetup;
import com.icegreen.greenmail.util.ServerSetupTest;
import jakarta.mail.internet.MimeMessage;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EmailTest {
    private static final Alert ALERT =
            new Alert("down", "down", new Condition.Down(), Duration.ZERO, List.of("*"), List.of());
    private static final Notice NOTICE =
            new Notice("id-1", true, "shop", "größe\r\nBcc: other@example.com", "größe is down.", 0);

    @RegisterExtension
    final GreenMailExtension server = new GreenMailExtension(freePort());

    @BeforeEach
    void addUser() {
        server.setUser("headwater@example.com", "headwater", "s3cret");
    }

    @Test
    void eachRecipientGetsTheNoticeAndANameStaysText() throws Exception {
        email(Email.Tls.NONE, "s3cret").deliver(ALERT, NOTICE);

        MimeMessage[] received = server.getReceivedMessages();
        assertThat(received).hasSize(2);
        assertThat(received[0].getSubject())
                .isEqualTo("[Headwater] Firing: down, größe  Bcc: other@example.com in shop");
        assertThat(received[0].getContent().toString()).contains("größe is down.", "Status: firing");
        assertThat(received[0].getMessageID()).isEqualTo("<id-1@headwater>");
        assertThat(received[0].getAllRecipients()[1].toString()).contains("=?UTF-8?");
    }

    @Test
    void aRefusedLoginIsToldWithoutThePassword() {
        assertThatThrownBy(() -> email(Email.Tls.NONE, "wrong-s3cret").deliver(ALERT, NOTICE))
                .hasMessage("the mail server refused the user and password")
                .hasNoCause();
    }

    @Test
    void aServerThatOffersNoTlsGetsNeitherPasswordNorMail() {
        assertThatThrownBy(() -> email(Email.Tls.STARTTLS, "s3cret").deliver(ALERT, NOTICE))
                .hasMessageContaining("tls");
        assertThat(server.getReceivedMessages()).isEmpty();
    }

    private static ServerSetup freePort() {
        ServerSetup setup = ServerSetupTest.SMTP.dynamicPort();
        setup.setServerStartupTimeout(60_000);
        return setup;
    }

    private Email email(Email.Tls tls, String password) {
        return new Email(
                "127.0.0.1",
                server.getSmtp().getPort(),
                tls,
                "headwater",
                password,
                Email.addresses("headwater@example.com").get(0),
                Email.addresses("ops@example.com, Zoë <night@example.com>"));
    }
}
