package io.headwater.databases;

/**
 * Where a database is. It is built from the allowed parts of a URL, so it holds no credentials.
 *
 * @param scheme OpenLineage's name for the engine
 * @param port 0 where there is none
 * @param database empty where the engine has only one level of names above tables
 */
public record Address(String scheme, String host, int port, String database) {
    @Override
    public String toString() {
        return host + (port == 0 ? "" : ":" + port) + "/" + database;
    }
}
