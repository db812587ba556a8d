package io.headwater.operations.alerts;

import io.headwater.schematypes.HeadwaterException;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.UnsupportedEncodingException;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.eclipse.angus.mail.util.MailConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sends each notice as a plain-text mail, by SMTP. */
public final class Email implements Channel {
    private static final String PATIENCE_MILLIS = "10000";

    /** How the connection is secured, with the port that is usual for that. */
    public enum Tls {
        STARTTLS(587),
        IMPLICIT(465),
        NONE(25);

        public final int port;

        Tls(int port) {
            this.port = port;
        }
    }

    private final Properties settings = new Properties();
    private final @Nullable String user;
    private final @Nullable String password;
    private final InternetAddress from;
    private final List<InternetAddress> to;

    public Email(
            String host,
            int port,
            Tls tls,
            @Nullable String user,
            @Nullable String password,
            InternetAddress from,
            List<InternetAddress> to) {
        this.user = user;
        this.password = password;
        this.from = from;
        this.to = to;
        settings.setProperty("mail.smtp.host", host);
        settings.setProperty("mail.smtp.port", String.valueOf(port));
        settings.setProperty("mail.smtp.auth", String.valueOf(user != null));
        settings.setProperty("mail.smtp.starttls.enable", String.valueOf(tls == Tls.STARTTLS));
        settings.setProperty("mail.smtp.starttls.required", String.valueOf(tls == Tls.STARTTLS));
        settings.setProperty("mail.smtp.ssl.enable", String.valueOf(tls == Tls.IMPLICIT));
        settings.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        settings.setProperty("mail.smtp.sendpartial", "true");
        settings.setProperty("mail.smtp.quitwait", "false");
        settings.setProperty("mail.smtp.connectiontimeout", PATIENCE_MILLIS);
        settings.setProperty("mail.smtp.timeout", PATIENCE_MILLIS);
    }

    /** One or more addresses between commas, each with or without a name. */
    public static List<InternetAddress> addresses(String text) {
        try {
            List<InternetAddress> addresses = List.of(InternetAddress.parse(text, true));
            for (InternetAddress address : addresses) {
                address.validate();
                address.setPersonal(address.getPersonal(), "UTF-8");
            }
            if (!addresses.isEmpty()) {
                return addresses;
            }
        } catch (AddressException | UnsupportedEncodingException e) {
            // Refused below, like a text without any.
        }
        throw new HeadwaterException("expected a mail address, such as ops@example.com.");
    }

    @Override
    public String name() {
        return "email";
    }

    @Override
    public void deliver(Alert alert, Notice notice) throws Undelivered {
        try {
            Transport.send(message(alert, notice), user, password);
        } catch (SendFailedException e) {
            Address[] reached = e.getValidSentAddresses();
            if (reached == null || reached.length == 0) {
                throw new Undelivered("the mail server refused the sender, the recipients or the message");
            }
            // Sending it again would repeat it to those who have it.
            LoggerFactory.getLogger(Email.class)
                    .warn("The mail server took the alert {} for only {}.", alert.name(), List.of(reached));
        } catch (AuthenticationFailedException e) {
            throw new Undelivered("the mail server refused the user and password");
        } catch (MailConnectException e) {
            throw new Undelivered("the mail server's host is unknown or refuses to connect");
        } catch (MessagingException e) {
            throw new Undelivered(
                    e.getCause() instanceof SSLException
                            ? "TLS failed; check the setting tls, and that Java trusts the mail server's certificate"
                            : "the mail server did not answer as expected; check the settings port and tls");
        }
    }

    private MimeMessage message(Alert alert, Notice notice) throws MessagingException {
        MimeMessage message = new MimeMessage(Session.getInstance(settings)) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", "<" + notice.id() + "@headwater>");
            }
        };
        message.setFrom(from);
        message.setRecipients(Message.RecipientType.TO, to.toArray(Address[]::new));
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setSubject("[Headwater] " + notice.headline(alert), "UTF-8");
        message.setText(
                notice.message() + "\n\nWhen: " + alert.when() + "\nStatus: " + notice.status() + "\nTime: "
                        + Instant.ofEpochMilli(notice.time()) + "\n",
                "UTF-8");
        return message;
    }
}
