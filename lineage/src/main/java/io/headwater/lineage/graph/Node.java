package io.headwater.lineage.graph;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.UUID;

/** A dataset or a service. Equality is identity. */
public abstract sealed class Node permits Dataset, Service {
    /** The same on every server, whatever the order in which events arrived. */
    public static final Comparator<Node> BY_NAME =
            Comparator.comparing(Node::name).thenComparing(Node::id);

    public abstract String id();

    public abstract String namespace();

    public abstract String name();

    static String idOf(String prefix, String scope, String name) {
        UUID hash = UUID.nameUUIDFromBytes((scope.length() + ":" + scope + name).getBytes(StandardCharsets.UTF_8));
        return prefix
                + HexFormat.of().toHexDigits(hash.getMostSignificantBits())
                + HexFormat.of().toHexDigits((short) hash.getLeastSignificantBits());
    }
}
