package io.headwater.app.pipeline;

import io.headwater.app.server.ServerSettings;
import io.headwater.operations.Units;
import io.headwater.operations.alerts.Alert;
import io.headwater.operations.alerts.Channel;
import io.headwater.operations.alerts.Condition;
import io.headwater.operations.alerts.Email;
import io.headwater.operations.alerts.Webhook;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Spelling;
import jakarta.mail.internet.InternetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The section {@code alerts}. No message quotes an address, a header or a password. */
final class AlertSection {
    private static final Pattern COMPARISON =
            Pattern.compile("(lag *>|log *>|quality *<) *(\\d{1,15}(?:\\.\\d{1,9})?) *([a-z%]*)");

    private AlertSection() {}

    /** Takes the names of the file's services. */
    static List<Alert> read(Setting setting, Set<String> services) {
        List<Alert> alerts = new ArrayList<>();
        Map<String, Integer> names = new HashMap<>();
        for (Setting item : setting.items()) {
            Section section = item.section("name", "when", "for", "services", "webhook", "email");
            String when = section.require("when").word();
            Condition condition = condition(section.require("when"));
            if (condition instanceof Condition.SchemaChange
                    && section.find("for").isPresent()) {
                throw section.require("for").mistake("a change of schema does not last. Remove this.");
            }
            List<Channel> channels = new ArrayList<>();
            section.find("webhook").map(AlertSection::webhook).ifPresent(channels::add);
            section.find("email").map(AlertSection::email).ifPresent(channels::add);
            if (channels.isEmpty()) {
                throw item.mistake("nobody would be told. Add webhook or email.");
            }
            String name = section.find("name").map(Setting::word).orElse(when);
            int count = names.merge(name, 1, Integer::sum);
            if (count > 1 && section.find("name").isPresent()) {
                throw section.require("name").mistake("another alert has this name. Rename one.");
            }
            alerts.add(new Alert(
                    count == 1 ? name : name + " #" + count,
                    when,
                    condition,
                    section.find("for").map(Setting::duration).orElse(Duration.ZERO),
                    section.find("services")
                            .map(given -> watched(given, services))
                            .orElse(List.of(services.isEmpty() ? "*/*" : "*")),
                    channels));
        }
        return alerts;
    }

    private static Condition condition(Setting setting) {
        String text = setting.word().replaceAll("\\h", " ").strip().toLowerCase(Locale.ROOT);
        if (text.equals("down")) {
            return new Condition.Down();
        } else if (text.equals("failed")) {
            return new Condition.Failed();
        } else if (text.matches("schema([-_ ]+change[sd]?)?")) {
            return new Condition.SchemaChange();
        }
        Matcher parts = COMPARISON.matcher(text);
        Optional<Condition> comparison = parts.matches()
                ? comparison(parts.group(1), Double.parseDouble(parts.group(2)), parts.group(3))
                : Optional.empty();
        return comparison.orElseThrow(() -> setting.mistake(
                "expected down, failed, schema-change, or a limit such as lag > 30s, lag > 10000 rows, log > 10GB or"
                        + " quality < 95. Quality goes from 0 to 100."));
    }

    private static Optional<Condition> comparison(String figure, double amount, String unit) {
        Long millis = Setting.MILLIS.get(unit);
        int power = Units.BYTES.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList()
                .indexOf(unit.replace("ib", "b"));
        if (figure.startsWith("lag") && millis != null) {
            return Optional.of(new Condition.LagOver(Math.round(amount * millis)));
        } else if (figure.startsWith("lag") && unit.matches("rows?|records?")) {
            return Optional.of(new Condition.RowsOver((long) amount));
        } else if (figure.startsWith("log") && power >= 0) {
            return Optional.of(new Condition.LogOver(Math.round(amount * Math.pow(1024, power))));
        } else if (figure.startsWith("quality") && unit.matches("%?") && amount <= 100) {
            return Optional.of(new Condition.QualityUnder(amount));
        }
        return Optional.empty();
    }

    /** A mistyped name would make an alert that never fires. */
    private static List<String> watched(Setting setting, Set<String> services) {
        for (Setting item : setting.items()) {
            String name = item.word();
            if (!name.contains("/") && services.stream().noneMatch(new Glob(name)::matches)) {
                throw item.mistake("this file has no service " + name + "." + Spelling.didYouMean(name, services)
                        + " Write PIPELINE/SERVICE for any other.");
            }
        }
        return setting.items().stream().map(Setting::word).toList();
    }

    private static Channel webhook(Setting setting) {
        if (!setting.isMapping()) {
            return setting.as(address -> new Webhook(address, Map.of()));
        }
        Section section = setting.section("url", "headers");
        Map<String, String> headers =
                section.find("headers").map(Setting::texts).orElse(Map.of());
        return section.require("url").as(address -> new Webhook(address, headers));
    }

    private static Channel email(Setting setting) {
        if (!setting.isMapping()) {
            throw setting.mistake("expected {to: ..., host: ...}, with the mail server's host.");
        }
        Section section = setting.section("to", "from", "host", "port", "tls", "user", "password");
        String host = section.require("host").word();
        if (!host.matches("[\\w.-]+|[\\p{XDigit}:]*:[\\p{XDigit}]*:[\\p{XDigit}:.]*")) {
            throw section.require("host").mistake("expected only a name or an address. The port has a key of its own.");
        }
        Optional<Integer> port = section.find("port").map(given -> given.integer(1, 65535));
        Email.Tls tls = section.find("tls")
                .map(given -> given.choice(Email.Tls.class))
                .orElse(
                        port.equals(Optional.of(Email.Tls.IMPLICIT.port))
                                ? Email.Tls.IMPLICIT
                                : ServerSettings.isLoopback(host) ? Email.Tls.NONE : Email.Tls.STARTTLS);
        boolean login =
                section.find("user").isPresent() || section.find("password").isPresent();
        List<InternetAddress> to = section.require("to").items().stream()
                .flatMap(item -> item.as(Email::addresses).stream())
                .toList();
        return new Email(
                host,
                port.orElse(tls.port),
                tls,
                login ? section.require("user").word() : null,
                login ? section.require("password").text() : null,
                section.find("from")
                        .map(given -> given.as(Email::addresses))
                        .orElse(to)
                        .get(0),
                to);
    }
}
