package io.headwater.app.server;

import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMException;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.jspecify.annotations.Nullable;

/** Reads certificates and private keys as OpenSSL, certbot and cert-manager write them. No message quotes a file. */
public final class Pem {
    private static final int MAX_BYTES = 4 << 20;

    private Pem() {}

    /** In the file's order; at least one. */
    public static List<X509Certificate> certificates(Path file) {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            for (Object block : blocks(file)) {
                if (block instanceof X509CertificateHolder certificate) {
                    certificates.add(new JcaX509CertificateConverter().getCertificate(certificate));
                }
            }
        } catch (CertificateException e) {
            throw refusal(file, "a certificate in it is damaged.");
        }
        if (certificates.isEmpty()) {
            throw refusal(file, "it has no line BEGIN CERTIFICATE. Convert a .p12 or .der file to PEM with openssl.");
        }
        return certificates;
    }

    /** The file's first key: PKCS #8, PKCS #1 or SEC 1, encrypted or not. */
    static PrivateKey key(Path file, @Nullable String password) {
        for (Object block : blocks(file)) {
            Object plain = block instanceof PKCS8EncryptedPrivateKeyInfo || block instanceof PEMEncryptedKeyPair
                    ? decrypt(file, block, password)
                    : block;
            if ((plain instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : plain) instanceof PrivateKeyInfo key) {
                try {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                } catch (PEMException e) {
                    throw refusal(file, "Java cannot use this kind of key. Use RSA or EC.");
                }
            }
        }
        throw refusal(file, "it has no line BEGIN PRIVATE KEY. Name the PEM file that has one as key.");
    }

    private static Object decrypt(Path file, Object block, @Nullable String password) {
        if (password == null) {
            throw refusal(file, "the key is encrypted. Add key-password.");
        }
        Provider ciphers = new BouncyCastleProvider();
        try {
            return block instanceof PEMEncryptedKeyPair pair
                    ? pair.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                            .setProvider(ciphers)
                            .build(password.toCharArray()))
                    : ((PKCS8EncryptedPrivateKeyInfo) block)
                            .decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                                    .setProvider(ciphers)
                                    .build(password.toCharArray()));
        } catch (IOException | PKCSException e) {
            throw refusal(file, "key-password does not open the key.");
        }
    }

    private static List<Object> blocks(Path file) {
        // Takes off a byte order mark, and the indentation of a block that was copied out of YAML.
        String text = read(file).replaceAll("(?m)^[\\uFEFF \\t]+", "");
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        } catch (IOException | RuntimeException e) {
            throw refusal(file, "block " + (blocks.size() + 1) + " is cut short, damaged, or not meant for TLS.");
        }
        return blocks;
    }

    private static String read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw refusal(file, "it is larger than 4 MiB.");
            }
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (NoSuchFileException e) {
            throw refusal(file, "there is no such file.");
        } catch (AccessDeniedException e) {
            throw refusal(file, "this user may not read it.");
        } catch (IOException e) {
            throw refusal(file, e.getMessage() + ".");
        }
    }

    private static HeadwaterException refusal(Path file, String causeAndCure) {
        return new HeadwaterException("Cannot use " + file + ": " + causeAndCure);
    }
}
