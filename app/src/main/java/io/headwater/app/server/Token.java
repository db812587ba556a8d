package io.headwater.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A secret, and what its bearer may do. */
public final class Token {
    private final byte[] secret;
    private final Set<Right> rights;

    public Token(String secret, Set<Right> rights) {
        this.secret = secret.getBytes(UTF_8);
        Set<Right> implied = new HashSet<>(rights);
        if (rights.contains(Right.ADMIN)) {
            implied.add(Right.EMIT);
        }
        this.rights = Set.copyOf(implied);
    }

    Set<Right> rights() {
        return rights;
    }

    boolean is(String offered) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), secret);
    }

    String sign(String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret, mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean signed(String text, String signature) {
        return MessageDigest.isEqual(signature.getBytes(UTF_8), sign(text).getBytes(UTF_8));
    }
}
