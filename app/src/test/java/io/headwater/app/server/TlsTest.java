package io.headwater.app.server;

import static io.headwater.app.server.Authority.pem;
import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.app.Printed;
import io.headwater.app.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaMiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    @TempDir
    Path folder;

    @Test
    void aCommandAsksOverTlsOnceItTrustsTheAuthority() throws Exception {
        Authority root = Authority.root();
        Authority between = root.issue("between", "EC");
        Authority server = between.issue("server", "EC");
        Path ca = Files.writeString(folder.resolve("ca.pem"), pem(root.certificate()));
        Files.writeString(
                folder.resolve("all.pem"),
                pem(
                        between.certificate(),
                        new JcaPKCS8Generator(server.keys().getPrivate(), null),
                        server.certificate()));

        try (Rig rig = new Rig(folder).services("""
                server: {port: 0, tls: {certificate: all.pem}, tokens: {token: only-reading, rights: lineage}}""")) {
            String url = rig.start().url().orElseThrow();

            assertThat(url).startsWith("https://localhost:");
            eventually(
                    () -> assertThat(ask("status", "--server=" + url, "--ca=" + ca, "--token=only-reading", "--json"))
                            .startsWith("0 {"));
            assertThat(ask("status", "--server=" + url, "--ca=" + ca)).contains("1 ", "needs a token");
            assertThat(ask("status", "--server=" + url)).contains("1 ", "--ca");
            assertThat(ask("status", "--server=" + url.replace("localhost", "127.0.0.1"), "--ca=" + ca))
                    .contains("1 ", "a name that its certificate has");
            assertThat(ask("status", "--server=" + url.replace("https", "http")))
                    .contains("1 ", "https://");
        }
    }

    @Test
    void keysAreReadInEachOfTheirForms() throws Exception {
        PrivateKey key = Authority.root().issue("server", "RSA").keys().getPrivate();
        BouncyCastleProvider ciphers = new BouncyCastleProvider();
        char[] password = "right".toCharArray();
        List<String> encrypted = List.of(
                pem(new JcaPKCS8Generator(
                        key,
                        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                                .setProvider(ciphers)
                                .setPassword(password)
                                .build())),
                pem(new JcaMiscPEMGenerator(
                        key,
                        new JcePEMEncryptorBuilder("AES-128-CBC")
                                .setProvider(ciphers)
                                .build(password))));
        String plain = pem(key);

        for (String text : List.of(
                plain,
                "\uFEFF" + plain.replace("\n", "\r\n"),
                "Bag Attributes\n" + plain.indent(4),
                pem(new JcaPKCS8Generator(key, null)))) {
            assertThat(Pem.key(file(text), null)).isEqualTo(key);
        }
        for (String text : encrypted) {
            assertThat(Pem.key(file(text), "right")).isEqualTo(key);
            assertThatThrownBy(() -> Pem.key(file(text), null)).hasMessageContaining("Add key-password");
            assertThatThrownBy(() -> Pem.key(file(text), "wrong")).hasMessageContaining("does not open");
        }
        assertThatThrownBy(() -> Pem.key(file(plain.substring(0, 200)), null)).hasMessageContaining("cut short");
        assertThatThrownBy(() -> Pem.certificates(file(plain))).hasMessageContaining("BEGIN CERTIFICATE");
        Path stranger = file(pem(Authority.root().certificate()));
        assertThatThrownBy(() -> Tls.presenting(stranger, file(plain), null))
                .hasMessageContaining("belongs to no certificate");
    }

    @Test
    void anOpenAddressWithoutTokensAndAMissingCertificateAreBadFiles() throws Exception {
        assertThat(ask("run", file("server: {host: 0.0.0.0, port: 0}").toString()))
                .startsWith("2 ")
                .contains("Add tokens");
        assertThat(ask(
                        "run",
                        file("embedded-kafka: {port: 0}\nserver: {tls: {certificate: none.pem}}")
                                .toString()))
                .startsWith("2 ")
                .contains("server.tls", "none.pem: there is no such file");
    }

    private Path file(String text) throws Exception {
        return Files.writeString(Files.createTempFile(folder, "file", ""), text);
    }

    /** The exit code, and all that the command printed. */
    private static String ask(String... arguments) {
        Printed printed = Printed.by(arguments);
        return printed.code() + " " + printed.out() + printed.err();
    }
}
