package io.headwater.feeds;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.TableSchema;
import io.javalin.Javalin;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClientsTest {
    private static final TableSchema T = Site.table("t", "text");

    private final Site site = new Site();

    @AfterEach
    void closeSite() {
        site.close();
    }

    @Test
    void stalledClientsHoldUpNobodyAndMissNothing() throws InterruptedException {
        String topic = site.topic("t", 1);
        String server = site.serve(100, 1 << 20, site.feed());
        List<Reader> stalled = Stream.generate(() -> site.keep(new Reader(server, site.name, "now", false)))
                .limit(6)
                .toList();
        Reader quick = site.read(server, "now");
        // More than the sockets' buffers hold, in rows that each take many frames and most of the cache.
        List<String> texts = IntStream.range(0, 24)
                .mapToObj(id -> (id + "é😀\"").repeat(50_000))
                .toList();
        IntStream.range(0, 24).forEach(id -> site.write(topic, 0, ChangeType.INSERT, T, (long) id, texts.get(id)));

        for (Reader reader : List.of(quick, stalled.get(0))) {
            reader.resume();
            List<String> got = reader.changesUntil("INSERT t 23").stream()
                    .map(record -> record.at("/after/text").asText())
                    .toList();
            assertThat(got.equals(texts))
                    .as("every row arrives whole, once and in order")
                    .isTrue();
        }
    }

    @Test
    void aClientPastTheLimitIsRefusedUntilAnotherLeaves() {
        String server = site.serve(2, 1 << 20, site.feed());
        site.read(server, "now");
        Reader second = site.read(server, "now");
        eventually(() -> assertThat(call("GET", server, "")).contains("\"clients\":2"));

        assertThat(Reader.refusal(server, site.name, "now")).startsWith("503").contains("2 clients", "limit");

        second.close();
        eventually(() -> site.read(server, "now"));
    }

    @Test
    void aServerThatStopsSaysSo() throws InterruptedException {
        Feeds feeds = site.keep(new Feeds(site.cluster, "test", List.of(site.feed()), Feed::of));
        Javalin server = Javalin.create(feeds::addRoutes).start("127.0.0.1", 0);
        Reader reader = site.read("127.0.0.1:" + server.port(), "now");
        reader.until("STREAM_METADATA");

        server.stop();

        assertThat(reader.end()).startsWith("1001").contains("is stopping");
    }

    @Test
    void aFeedMadeOnOneServerIsServedAndDeletedOnAll() throws IOException, InterruptedException {
        String topic = site.topic("t", 1);
        site.write(topic, 0, ChangeType.INSERT, T, 1L, "");
        String one = site.serve();
        String other = site.serve();

        assertThat(call("POST", one, topic)).startsWith("201").contains("\"origin\":\"api\"");

        assertThat(call("POST", other, topic)).startsWith("409");
        Reader reader = site.read(other, "earliest");
        assertThat(reader.briefsUntil("INSERT t 1")).hasSize(1);
        assertThat(call("DELETE", one, "")).startsWith("204");
        assertThat(reader.end()).startsWith("4404").contains("was deleted");
        assertThat(call("GET", other, "")).startsWith("404");
        assertThat(call("DELETE", site.serve(site.feed()), ""))
                .startsWith("409")
                .contains("pipeline file");
    }

    @Test
    void aFeedOfANewerFormatIsRefusedAndNotOverwritten() throws IOException, InterruptedException {
        try (var journal = site.cluster.compactedJournal("_headwater.control")) {
            journal.append("feed/" + site.name, "{\"format\": 2}".getBytes(StandardCharsets.UTF_8));
        }
        String server = site.serve();

        assertThat(call("GET", server, "")).startsWith("409").contains("format 2", "Upgrade");
        assertThat(call("POST", server, "a")).startsWith("409");
    }

    private String call(String method, String server, String body) throws IOException, InterruptedException {
        HttpResponse<String> response = Reader.HTTP.send(
                HttpRequest.newBuilder(
                                URI.create("http://" + server + site.feed().path()))
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
