package io.headwater.app.ask;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.app.server.Tls;
import io.headwater.lineage.event.Namespaces;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command that asks a server, and the asking. */
final class ServerOptions {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int CONNECT_MILLIS = 10_000;
    private static final int ANSWER_MILLIS = 120_000;

    /** The question names something that is not there, or makes no sense. */
    static final class BadQuestionException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        BadQuestionException(String message) {
            super(message);
        }
    }

    record Answer(int status, String body, boolean truncated) {
        JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (JsonProcessingException e) {
                throw new HeadwaterException(
                        "The server answered " + status + ", and not as Headwater does. Check --server.", e);
            }
        }
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    @Option(
            names = "--server",
            paramLabel = "URL",
            defaultValue = "${env:HEADWATER_SERVER:-http://localhost:8080}",
            description = "The server to ask. Default: HEADWATER_SERVER, or http://localhost:8080.")
    private String server = "";

    @Option(names = "--token", paramLabel = "TOKEN", description = "A token for the server. Default: HEADWATER_TOKEN.")
    private @Nullable String token = System.getenv("HEADWATER_TOKEN");

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            defaultValue = "${env:HEADWATER_CA}",
            description = "A PEM file of the certificates to trust. Default: HEADWATER_CA, or Java's own.")
    private @Nullable String authority;

    @Option(names = "--json", description = "Print the server's answer as JSON.")
    boolean json;

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    /** Runs a command's work; a bad question is bad usage. */
    int run(IntSupplier work) {
        try {
            return work.getAsInt();
        } catch (BadQuestionException e) {
            err().println(Table.printable(Objects.requireNonNull(e.getMessage()), true));
            return CommandLine.ExitCode.USAGE;
        } finally {
            out().flush();
        }
    }

    /** Parameters without a value are left out. */
    Answer get(String path, Map<String, @Nullable Object> parameters) {
        Answer answer = tryGet(path, parameters);
        if (answer.status == 200) {
            return answer;
        }
        String detail = answer.json().path("detail").asText("It answered " + answer.status + ".");
        if (answer.status == 400 || answer.status == 404) {
            throw new BadQuestionException(detail);
        }
        throw new HeadwaterException("Cannot ask " + shown() + ": "
                + (answer.status == 401 ? "it needs a token. Give --token or set HEADWATER_TOKEN." : detail));
    }

    Answer tryGet(String path, Map<String, @Nullable Object> parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        parameters.forEach((name, value) -> {
            if (value != null) {
                query.add(name + "=" + encode(value.toString()));
            }
        });
        try {
            // HttpClient takes several times as long to start.
            HttpURLConnection connection =
                    (HttpURLConnection) address(path + query).toURL().openConnection();
            if (connection instanceof HttpsURLConnection secured && authority != null && !authority.isBlank()) {
                secured.setSSLSocketFactory(Tls.trusting(Path.of(authority)).getSocketFactory());
            }
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(ANSWER_MILLIS);
            connection.setInstanceFollowRedirects(false);
            if (token != null && !token.isBlank()) {
                // The refusal of a header would quote it.
                if (!token.strip().matches("[ -~]+")) {
                    throw new BadQuestionException("A token is one line of printable ASCII characters.");
                }
                connection.setRequestProperty("Authorization", "Bearer " + token.strip());
            }
            int status = connection.getResponseCode();
            try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Answer(
                        status,
                        body == null ? "" : new String(body.readAllBytes(), StandardCharsets.UTF_8),
                        "true".equals(connection.getHeaderField("Headwater-Truncated")));
            }
        } catch (IOException e) {
            if (e instanceof SSLException || String.valueOf(e.getMessage()).contains("HTTPS hostname")) {
                throw new HeadwaterException(
                        "Cannot speak TLS with " + shown() + ": " + e.getMessage()
                                + ". Use a name that its certificate has, and give a private authority's certificate with --ca.");
            }
            throw new HeadwaterException("Cannot reach a server at " + shown() + ": " + e.getMessage()
                    + ". Start one with a pipeline file that has a server section, or name another with --server"
                    + (shown().startsWith("https") ? "." : ", with https:// if it has tls."));
        }
    }

    private URI address(String route) {
        String base = server.strip().replaceFirst("/+$", "");
        try {
            URI address = URI.create((base.contains("://") ? base : "http://" + base) + "/api/v1" + route);
            if (address.getScheme().matches("(?i)https?")
                    && address.getRawAuthority() != null
                    && address.getPort() <= 65535) {
                return address;
            }
        } catch (IllegalArgumentException e) {
            // Refused below. Its message would quote a password in the URL.
        }
        throw new BadQuestionException("--server must be a URL such as http://localhost:8080.");
    }

    private String shown() {
        return Namespaces.clean(server.contains("://") ? server : "http://" + server);
    }
}
