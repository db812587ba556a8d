package io.headwater.app.server;

import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The two ends of a TLS connection, made from PEM files. */
public final class Tls {
    private Tls() {}

    /** For a server. The certificates may come in any order, and both paths may name one file. */
    public static SSLContext presenting(Path certificates, Path keyFile, @Nullable String password) {
        List<X509Certificate> others = new ArrayList<>(Pem.certificates(certificates));
        PrivateKey key = Pem.key(keyFile, password);
        X509Certificate next = others.stream()
                .filter(certificate -> belong(key, certificate))
                .findFirst()
                .orElseThrow(() ->
                        new HeadwaterException("Cannot use the key in " + keyFile + ": it belongs to no certificate in "
                                + certificates + ". Name the two that were made together."));
        List<X509Certificate> chain = new ArrayList<>();
        while (next != null) {
            X509Certificate last = next;
            chain.add(last);
            others.removeIf(last::equals);
            next = others.stream()
                    .filter(issuer -> issuer.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
                    .findFirst()
                    .orElse(null);
        }
        try {
            char[] none = {};
            KeyStore store = emptyStore();
            store.setKeyEntry("server", key, none, chain.toArray(X509Certificate[]::new));
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, none);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new HeadwaterException("Cannot use " + certificates + ": " + e.getMessage() + ".", e);
        }
    }

    /** For a client that trusts the certificates in this file, and no others. */
    public static SSLContext trusting(Path certificates) {
        try {
            KeyStore store = emptyStore();
            for (X509Certificate certificate : Pem.certificates(certificates)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new HeadwaterException("Cannot use " + certificates + ": " + e.getMessage() + ".", e);
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }

    private static boolean belong(PrivateKey key, X509Certificate certificate) {
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> key.getAlgorithm();
                    });
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
