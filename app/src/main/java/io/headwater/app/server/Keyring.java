package io.headwater.app.server;

import io.javalin.http.TooManyRequestsResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's tokens, and the passes that stand for them in a browser. A pass is its time of expiry, signed with its
 * token, so every server of that token takes it, and it ends when the token is withdrawn.
 */
final class Keyring {
    static final Duration PASS_LASTS = Duration.ofHours(12);
    static final int MOST_GUESSES = 100;

    private static final int MOST_REMEMBERED = 2_000;
    private static final Pattern PASS = Pattern.compile("(1\\.(\\d{1,12}))\\.(\\p{XDigit}{64})");

    private final List<Token> tokens;
    private final InstantSource clock;

    /** By address, the digests of this minute's wrong tokens. A client that repeats an old token counts once. */
    private final Map<String, Set<UUID>> guesses = new HashMap<>();

    /** These go on working, so that a guesser cannot lock out those who share a proxy's address. */
    private final Set<Use> proven = new HashSet<>();

    private long minute;

    private record Use(String address, List<Token> tokens) {}

    Keyring(List<Token> tokens, InstantSource clock) {
        this.tokens = tokens;
        this.clock = clock;
    }

    boolean isEmpty() {
        return tokens.isEmpty();
    }

    /**
     * The tokens that have this secret.
     *
     * @throws TooManyRequestsResponse if the address has guessed too often, whether or not it is right now
     */
    List<Token> bySecret(String offered, String address) {
        List<Token> found = tokens.stream().filter(token -> token.is(offered)).toList();
        count(new Use(address, found), offered);
        return found;
    }

    /** The tokens that signed this pass. A forged one is a guess like any other. */
    List<Token> byPass(String pass, String address) {
        Matcher parts = PASS.matcher(pass);
        if (!parts.matches()
                || Long.parseLong(parts.group(2)) <= clock.instant().getEpochSecond()) {
            return List.of();
        }
        List<Token> found = tokens.stream()
                .filter(token -> token.signed(parts.group(1), parts.group(3)))
                .toList();
        count(new Use(address, found), pass);
        return found;
    }

    String pass(Token token) {
        String expiry = "1." + clock.instant().plus(PASS_LASTS).getEpochSecond();
        return expiry + "." + token.sign(expiry);
    }

    private synchronized void count(Use use, String offered) {
        if (proven.contains(use)) {
            return;
        }
        long now = clock.millis() / 60_000;
        if (now != minute || guesses.size() > MOST_REMEMBERED) {
            guesses.clear();
            minute = now;
        }
        Set<UUID> wrong = guesses.computeIfAbsent(use.address, address -> new HashSet<>());
        if (wrong.size() >= MOST_GUESSES) {
            throw new TooManyRequestsResponse("Too many wrong tokens came from this address. Try again in a minute.");
        }
        if (use.tokens.isEmpty()) {
            wrong.add(UUID.nameUUIDFromBytes(offered.getBytes(StandardCharsets.UTF_8)));
        } else if (proven.size() < MOST_REMEMBERED) {
            proven.add(use);
        }
    }
}
