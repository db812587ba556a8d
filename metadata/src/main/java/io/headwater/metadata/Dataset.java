package io.headwater.metadata;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table, topic or other dataset, under OpenLineage's name for it. Immutable. Addresses are built from their parts,
 * never from a URL, so no credential can get in.
 */
public final class Dataset {
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*");
    private static final Pattern HOST = Pattern.compile("[\\p{L}\\p{N}_.-]+|\\[[0-9A-Fa-f:.]+(%[\\w.-]+)?]");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[[0:]*:0*1]");
    private static final Pattern BROKER = Pattern.compile("(?:[\\w-]+://)?(.+):(\\d{1,5})");

    enum Kind {
        TABLE,
        TOPIC,
        DATASET
    }

    /** Where datasets live. */
    record Source(
            Kind kind,
            String scheme,
            String host,
            int port,
            @Nullable String clusterId) {
        Source {
            scheme = scheme.toLowerCase(Locale.ROOT);
            host = (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host).toLowerCase(Locale.ROOT);
            if (!SCHEME.matcher(scheme).matches() || !HOST.matcher(host).matches()) {
                // The values stay out of the message: a URL passed by mistake may hold a password.
                throw new IllegalArgumentException("Cannot name a dataset: give a bare scheme and host, such as"
                        + " \"postgres\" and \"db1\", with no user, port, path or parameters in them");
            }
        }

        String namespace() {
            return scheme + "://" + host + (port > 0 ? ":" + port : "");
        }

        boolean loopback() {
            return LOOPBACK.matcher(host).matches();
        }
    }

    private final Source source;
    private final String name;
    private final List<Column> columns;
    private final About about;

    private Dataset(Source source, String name, List<Column> columns, About about) {
        this.source = source;
        this.name = name;
        this.columns = List.copyOf(columns);
        this.about = about;
    }

    /**
     * A database table.
     *
     * @param scheme OpenLineage's name for the engine: {@code postgres}, {@code mysql}, {@code oracle}, {@code h2}
     * @param host {@code localhost} for an embedded database
     * @param port 0 where there is none
     * @param name {@code database.schema.table}, or {@code database.table} where the engine has no schemas
     */
    public static Dataset table(String scheme, String host, int port, String name) {
        return named(new Source(Kind.TABLE, scheme, host, port, null), name);
    }

    /**
     * A Kafka topic. For one on the publisher's own cluster, {@link MetadataPublisher#topic} is shorter.
     *
     * @param bootstrapServers as in Kafka's setting; the first one names the namespace
     * @param clusterId makes the topic one node, whichever broker names it
     */
    public static Dataset topic(String bootstrapServers, @Nullable String clusterId, String name) {
        Matcher broker = BROKER.matcher(bootstrapServers.split(",", 2)[0].strip());
        if (!broker.matches()) {
            throw new IllegalArgumentException("Cannot name a topic: bootstrap servers must be given as host:port");
        }
        return named(
                new Source(Kind.TOPIC, "kafka", broker.group(1), Integer.parseInt(broker.group(2)), clusterId), name);
    }

    /** Any other dataset, such as {@code of("s3", "my-bucket", 0, "exports/orders")}. */
    public static Dataset of(String scheme, String host, int port, String name) {
        return named(new Source(Kind.DATASET, scheme, host, port, null), name);
    }

    private static Dataset named(Source source, String name) {
        return new Dataset(source, name, List.of(), About.NOTHING);
    }

    public Dataset withColumns(List<Column> columns) {
        return new Dataset(source, name, columns, about);
    }

    public Dataset withColumns(Column... columns) {
        return withColumns(List.of(columns));
    }

    public Dataset withDescription(String description) {
        return new Dataset(source, name, columns, about.withDescription(description));
    }

    public Dataset withOwners(String... owners) {
        return new Dataset(source, name, columns, about.withOwners(owners));
    }

    public Dataset withTags(String... tags) {
        return new Dataset(source, name, columns, about.withTags(tags));
    }

    /** Such as {@code postgres://db1:5432} or {@code kafka://broker1:9092}. */
    public String namespace() {
        return source.namespace();
    }

    public String name() {
        return name;
    }

    /** Empty where they are not known. */
    public List<Column> columns() {
        return columns;
    }

    Source source() {
        return source;
    }

    About about() {
        return about;
    }

    /** Two datasets are equal if they have the same namespace and name, whatever is said about them. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dataset that
                && name.equals(that.name)
                && namespace().equals(that.namespace());
    }

    @Override
    public int hashCode() {
        return 31 * source.host().hashCode() + name.hashCode();
    }

    @Override
    public String toString() {
        return namespace() + "/" + name;
    }
}
