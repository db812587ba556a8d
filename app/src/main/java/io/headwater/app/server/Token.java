package io.headwater.app.server;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Set;

/** A secret, and what its bearer may do. */
public final class Token {
    private final byte[] secret;
    private final Set<Right> rights;

    public Token(String secret, Set<Right> rights) {
        this.secret = secret.getBytes(StandardCharsets.UTF_8);
        this.rights = Set.copyOf(rights);
    }

    boolean is(String offered) {
        return MessageDigest.isEqual(offered.getBytes(StandardCharsets.UTF_8), secret);
    }

    boolean allows(Right right) {
        return rights.contains(right);
    }
}
