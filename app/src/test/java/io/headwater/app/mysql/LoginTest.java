package io.headwater.app.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The binlog's connection is not the driver's, and keeps to the url all the same. */
class LoginTest {
    @TempDir
    Path folder;

    @Test
    void theUrlsCertificatesAndCiphersApplyToTheBinlog() throws IOException, InterruptedException {
        try (Rig rig = Flavor.MYSQL.rig(folder)) {
            // MySQL makes itself an authority and a client's certificate.
            Path data = Path.of(rig.source.rows("SELECT @@datadir").get(0));
            Path keys = folder.resolve("client.p12");
            Process export = new ProcessBuilder(
                            "openssl",
                            "pkcs12",
                            "-export",
                            "-passout",
                            "pass:secret",
                            "-in",
                            data + "/client-cert.pem",
                            "-inkey",
                            data + "/client-key.pem",
                            "-out",
                            keys.toString())
                    .inheritIO()
                    .start();
            assertThat(export.waitFor()).isZero();
            String cipher = "TLS_CHACHA20_POLY1305_SHA256";
            logIn(
                    rig,
                    "IDENTIFIED BY 'secret' REQUIRE CIPHER '" + cipher + "' AND ISSUER '/CN=MySQL_Server_"
                            + rig.source.rows("SELECT VERSION()").get(0) + "_Auto_Generated_CA_Certificate'",
                    "?sslMode=verify-ca&serverSslCert=" + data + "/ca.pem&keyStore=" + keys
                            + "&keyStorePassword=secret&enabledSslCipherSuites=" + cipher);
            rig.catchUp("producer");
            rig.source.execute("INSERT INTO t VALUES (1)");
            rig.catchUp("producer");

            assertThat(rig.codes("t")).isEqualTo("BEI");
        }
    }

    @Test
    void aSettingThatTheBinlogCannotKeepToIsRefused() throws IOException {
        try (Rig rig = Flavor.MARIADB.rig(folder)) {
            logIn(rig, "IDENTIFIED BY 'secret'", "?restrictedAuth=mysql_native_password");

            assertThat(rig.failure("producer")).contains("restrictedAuth", "sslMode=verify-full");
        }
    }

    @Test
    void aLoginThatOnlyTheDriverKnowsIsNamed() throws IOException {
        try (Rig rig = Flavor.MARIADB.rig(folder)) {
            rig.source.execute("INSTALL SONAME 'auth_ed25519'");
            logIn(rig, "IDENTIFIED VIA ed25519 USING PASSWORD('secret')", "");

            assertThat(rig.failure("producer")).contains("ed25519", "mysql_native_password");
        }
    }

    private static void logIn(Rig rig, String identified, String settings) throws IOException {
        String account = "'" + rig.name + "'@'%'";
        rig.source.execute(
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE USER " + account + " " + identified,
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account);
        Files.writeString(
                rig.file,
                Files.readString(rig.file)
                        .replace(
                                rig.source.url() + "\", user: \"root\"",
                                rig.source.url() + settings + "\", user: " + rig.name + ", password: secret"));
    }
}
