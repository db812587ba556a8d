package io.headwater.app.server;

import io.javalin.config.JettyConfig;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** The server's one port, plain or with TLS. */
final class Listener {
    /** The address counts too, and a feed's position in it grows with the feed's partitions. */
    private static final int MOST_HEADER_BYTES = 32 << 10;

    private final ServerSettings settings;
    private final @Nullable SSLContext tls;

    /** Reads the certificate and the key, if there are any. */
    Listener(ServerSettings settings) {
        this.settings = settings;
        this.tls = settings.tls() == null ? null : settings.tls().get();
    }

    void configure(JettyConfig jetty) {
        jetty.addConnector((server, http) -> {
            // Jetty would take a header for one that it has seen on the connection if only their letter case differs.
            http.setHeaderCacheCaseSensitive(true);
            http.setRequestHeaderSize(MOST_HEADER_BYTES);
            SslContextFactory.Server secured = null;
            if (tls != null) {
                secured = new SslContextFactory.Server();
                secured.setSslContext(tls);
                // Clients check the name. A probe by address, or a proxy, may send any Host.
                http.addCustomizer(new SecureRequestCustomizer(false));
            }
            ServerConnector connector = new ServerConnector(server, secured, new HttpConnectionFactory(http));
            connector.setHost(settings.host());
            connector.setPort(settings.port());
            return connector;
        });
    }

    /** Where a browser on this machine finds the server. */
    String url(int port) {
        String host = settings.host().matches("127\\.0\\.0\\.1|0\\.0\\.0\\.0|::") ? "localhost" : settings.host();
        return (tls == null ? "http://" : "https://") + (host.matches("[^\\[].*:.*") ? "[" + host + "]" : host) + ":"
                + port;
    }
}
