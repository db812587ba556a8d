package io.headwater.lineage.event;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OpenLineage namespaces, which emitters fill with anything from a word to a whole JDBC URL. */
public final class Namespaces {
    private static final Pattern ORACLE = Pattern.compile("(?is)jdbc:oracle:\\w+:.*@(?:\\w*:?//)?(.*)");
    private static final Pattern URL = Pattern.compile("(?is)(?:jdbc:)?([a-z][\\w+.-]*)(?::\\w+)?://(.*)");
    // A password may hold any character, and a parameter may hold an at sign.
    private static final Pattern USER =
            Pattern.compile("(?s)^(?:[^=]*|[^?;#]*|[\\w.%-]*:(?!\\d+(?:[/?;#,]|$))[^@]*)@(?:[^?;#]*@)?");
    private static final Pattern PARAMETERS = Pattern.compile("(?s)[?;#].*");
    private static final Pattern AZURE_CONTAINER = Pattern.compile("(?i)(?:abfs|wasb)s?://[\\w$-]+@[\\w./-]+");
    private static final Pattern LISTENER = Pattern.compile("\\w+://");
    private static final Pattern HOST = Pattern.compile("(\\[[^]]*]|[^:]*)(?::(\\d+))?");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127\\.\\d+\\.\\d+\\.\\d+|\\[::1]");

    private static final Map<String, String> SCHEMES =
            Map.of("postgresql", "postgres", "mariadb", "mysql", "mssql", "sqlserver", "s3a", "s3", "s3n", "s3");
    private static final Map<String, String> PORTS =
            Map.of("postgres", "5432", "mysql", "3306", "oracle", "1521", "sqlserver", "1433", "kafka", "9092");
    private static final Set<String> DATABASES = Set.of(
            "postgres",
            "mysql",
            "oracle",
            "h2",
            "sqlserver",
            "db2",
            "sqlite",
            "duckdb",
            "redshift",
            "snowflake",
            "bigquery",
            "trino",
            "hive",
            "awsathena",
            "clickhouse",
            "cassandra",
            "teradata",
            "crate",
            "spanner");

    private Namespaces() {}

    /** The namespace as it was spelled, but rebuilt from scheme, hosts and path, so that it holds no credentials. */
    public static String clean(String namespace) {
        if (namespace.indexOf(':') < 0
                || isPlain(namespace)
                || AZURE_CONTAINER.matcher(namespace).matches()) {
            return namespace;
        }
        Matcher oracle = ORACLE.matcher(namespace);
        Matcher url = URL.matcher(
                oracle.matches() ? "oracle://" + oracle.group(1).replaceFirst("(:\\d+):", "$1/") : namespace);
        boolean isUrl = url.matches();
        String kept = isUrl ? url.group(1) + "://" + USER.matcher(url.group(2)).replaceFirst("") : namespace;
        return Redaction.ofText(
                isUrl || kept.startsWith("jdbc:") ? PARAMETERS.matcher(kept).replaceFirst("") : kept);
    }

    /** One spelling for all that mean the same address: {@code postgres://db:5432} for {@code jdbc:postgresql://DB/x}. */
    public static String canonical(String namespace) {
        String cleaned = clean(namespace);
        Matcher url = URL.matcher(cleaned);
        if (!url.matches()) {
            return cleaned;
        }
        String scheme = schemeOf(url.group(1));
        String[] hostsAndPath = LISTENER.matcher(url.group(2)).replaceAll("").split("/", 2);
        String host = Arrays.stream(hostsAndPath[0].split(",", -1))
                .map(one -> hostAndPort(scheme, one.strip().toLowerCase(Locale.ROOT)))
                .min(String::compareTo)
                .orElseThrow();
        boolean hasPath = hostsAndPath.length > 1 && !hostsAndPath[1].isEmpty() && !PORTS.containsKey(scheme);
        return scheme + "://" + host + (hasPath ? "/" + hostsAndPath[1] : "");
    }

    /** Moves the database that ends a JDBC URL to the front of the table's name, where OpenLineage has it. */
    static DatasetName dataset(String namespace, String name, @Nullable String machine, @Nullable String clusterId) {
        int hosts = namespace.indexOf("://");
        int path = hosts < 0 ? -1 : namespace.indexOf('/', hosts + 3);
        String engine = path < 0 ? null : engine(namespace);
        if (engine == null || !PORTS.containsKey(engine) || !isDatabase(engine)) {
            return new DatasetName(namespace, name, machine, clusterId);
        }
        String database = namespace.substring(path + 1);
        boolean qualified =
                database.isEmpty() || name.chars().filter(c -> c == '.').count() >= (engine.equals("mysql") ? 1 : 2);
        return new DatasetName(
                namespace.substring(0, path), qualified ? name : database + "." + name, machine, clusterId);
    }

    /** The scheme in its usual spelling, or the namespace itself where it is one of the words that stand for a system. */
    public static @Nullable String engine(String namespace) {
        String rest = namespace.startsWith("jdbc:") ? namespace.substring("jdbc:".length()) : namespace;
        int colon = rest.indexOf(':');
        if (colon > 0) {
            return schemeOf(rest.substring(0, colon));
        }
        return rest.equals("file") || isDatabase(rest) ? rest : null;
    }

    public static boolean isDatabase(String engine) {
        return DATABASES.contains(engine);
    }

    /** The host of a canonical namespace. */
    public static @Nullable String host(String canonical) {
        Matcher url = URL.matcher(canonical);
        if (!url.matches()) {
            return null;
        }
        Matcher host = HOST.matcher(url.group(2).split("/", 2)[0]);
        return host.matches() && !host.group(1).isEmpty() ? host.group(1) : null;
    }

    /** Spares the usual {@code scheme://host:port} the patterns above. */
    private static boolean isPlain(String namespace) {
        for (int i = 0; i < namespace.length(); i++) {
            char c = namespace.charAt(i);
            if (c == '@' || c == '?' || c == ';' || c == '#' || c == '=') {
                return false;
            }
        }
        return !namespace.startsWith("jdbc:");
    }

    private static String schemeOf(String spelled) {
        String scheme = spelled.toLowerCase(Locale.ROOT);
        return SCHEMES.getOrDefault(scheme, scheme);
    }

    private static String hostAndPort(String scheme, String spelled) {
        Matcher parts = HOST.matcher(spelled);
        if (!parts.matches()) {
            return spelled;
        }
        String host = LOOPBACK.matcher(parts.group(1)).matches() ? "localhost" : parts.group(1);
        String port = parts.group(2) == null ? PORTS.get(scheme) : parts.group(2);
        return port == null ? host : host + ":" + port;
    }
}
