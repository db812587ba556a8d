package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.SSLSocketFactory;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.Credential;
import org.mariadb.jdbc.plugin.CredentialPlugin;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.TlsSocketPluginLoader;
import org.mariadb.jdbc.util.constants.Capabilities;

/** The binlog library's client, for the server that a JDBC connection has reached, with that one's login and TLS. */
final class Replica extends BinaryLogClient {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);
    private static final Duration LONGEST_STALL = Duration.ofHours(1);

    /** It would tell the console of each connection. Its failures reach the service's own log. */
    private static final Logger LIBRARY_LOG = Logger.getLogger(Replica.class.getName());

    static {
        LIBRARY_LOG.setLevel(Level.OFF);
    }

    private Replica(HostAddress host, Credential login) {
        super(host.host, host.port, login.getUser(), Objects.requireNonNullElse(login.getPassword(), ""));
        // The server ends an older connection that gave the same id, and real replicas have low ones.
        setServerId(ThreadLocalRandom.current().nextInt(1 << 24, Integer.MAX_VALUE));
        // Only the producer knows from where to go on.
        setKeepAlive(false);
        setHeartbeatInterval(HEARTBEAT.toMillis());
        setNetWriteTimeout(LONGEST_STALL.toSeconds());
        setSocketFactory(() -> {
            Socket socket = new Socket();
            socket.setSoTimeout((int) LONGEST_SILENCE.toMillis());
            return socket;
        });
    }

    /** Connects to nothing yet. Refuses a setting of the URL that the library would ignore. */
    static Replica like(Connection connection) throws SQLException {
        Client driver = connection.unwrap(org.mariadb.jdbc.Connection.class).getClient();
        Configuration url = driver.getContext().getConf();
        HostAddress host = driver.getHostAddress();
        SslMode mode = Objects.requireNonNullElse(host.sslMode, url.sslMode());
        boolean tls = mode != SslMode.DISABLE && driver.getContext().hasServerCapability(Capabilities.SSL);
        if (url.socketFactory() != null || host.localSocket != null || host.pipe != null) {
            throw new HeadwaterException(
                    "Cannot read the binlog through socketFactory, localSocket or pipe. Remove that from the url.");
        } else if (!tls
                && (url.restrictedAuth() != null
                        || url.serverRsaPublicKeyFile() != null
                        || !url.allowPublicKeyRetrieval())) {
            throw new HeadwaterException("Cannot keep to restrictedAuth, serverRsaPublicKeyFile or"
                    + " allowPublicKeyRetrieval=false when logging in for the binlog. Protect the login with"
                    + " sslMode=verify-full in the url, or remove that setting.");
        }
        CredentialPlugin source = url.credentialPlugin();
        Replica replica = new Replica(
                host,
                source == null
                        ? new Credential(url.user(), url.password())
                        : source.initialize(url, url.user(), host).get());
        replica.setConnectTimeout(url.connectTimeout());
        if (tls) {
            replica.setSSLMode(SSLMode.REQUIRED);
            replica.setSslSocketFactory(tls(driver, mode));
        }
        return replica;
    }

    /** Given no GTIDs, the library would begin at MariaDB's oldest file, whatever has been purged before that. */
    @Override
    protected void requestBinaryLogStreamMaria(long serverId) throws IOException {
        if (getBinlogFilename().isEmpty()) {
            channel.write(new QueryCommand("SET @slave_connect_state = ''"));
            checkError(channel.read());
        }
        super.requestBinaryLogStreamMaria(serverId);
    }

    /** The GTIDs that count are those that have been sent on, not those that have been read ahead. */
    @Override
    protected void updateGtidSet(Event event) {}

    private static SSLSocketFactory tls(Client driver, SslMode mode) throws SQLException {
        Configuration url = driver.getContext().getConf();
        HostAddress host = driver.getHostAddress();
        TlsSocketPlugin plugin = TlsSocketPluginLoader.get(url.tlsSocketType());
        // With nothing to trust, the driver takes any certificate and checks it in its own login. So the JVM's count.
        boolean ownTrust = mode == SslMode.TRUST || url.serverSslCert() != null || url.trustStore() != null;
        javax.net.ssl.SSLSocketFactory sockets = TlsSocketPlugin.newSslSocketFactory(
                plugin.getKeyManager(url, driver.getExceptionFactory()),
                ownTrust ? plugin.getTrustManager(url, driver.getExceptionFactory(), host) : null,
                driver.getExceptionFactory());
        return plain -> {
            try {
                SSLSocket socket = (SSLSocket) sockets.createSocket(plain, host.host, host.port, true);
                SSLParameters parameters = socket.getSSLParameters();
                if (mode != SslMode.TRUST && mode != SslMode.VERIFY_CA) {
                    parameters.setEndpointIdentificationAlgorithm("HTTPS");
                }
                if (url.enabledSslProtocolSuites() != null) {
                    parameters.setProtocols(names(url.enabledSslProtocolSuites()));
                }
                if (url.enabledSslCipherSuites() != null) {
                    parameters.setCipherSuites(names(url.enabledSslCipherSuites()));
                }
                socket.setSSLParameters(parameters);
                return socket;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static String[] names(String list) {
        return list.split("[,;\\s]+", 0);
    }
}
