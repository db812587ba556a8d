package io.headwater.lineage.impact;

import static io.headwater.lineage.impact.Verdict.ADAPTS;
import static io.headwater.lineage.impact.Verdict.BREAKS;
import static io.headwater.lineage.impact.Verdict.UNKNOWN;

import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.impact.Affected.Judgement;
import io.headwater.lineage.walk.Hop;
import io.headwater.metadata.Certainty;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.SqlTypes;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what one service does when a column that it reads is dropped or changes its type. */
final class Judge {
    /** Headwater's own services, whose ways with a schema change are known. */
    private static final Set<String> FOLLOWERS = Set.of("producer", "rules", "loader", "feed");

    /** What happens to a column. */
    enum Change {
        NONE,
        AS_PROPOSED,
        /** It is computed from a column whose type changes, so its own type may change too. */
        OTHER_TYPE
    }

    /** {@code next} is what then happens to the output's column. */
    record Ruling(Judgement judgement, Change next) {}

    private final View view;
    private final Proposal proposal;

    Judge(View view, Proposal proposal) {
        this.view = view;
        this.proposal = proposal;
    }

    Ruling rule(Hop hop, Route route, Change change) {
        Link link = hop.link();
        if (link.certainty() != Certainty.DECLARED) {
            return ruling(UNKNOWN, "It may use " + link.fromColumn() + ", in code that cannot be seen into");
        }
        String role = Objects.requireNonNullElse(view.role(hop.service()), "");
        Map<String, String> settings =
                route.flow() == null ? Map.of() : route.flow().properties();
        boolean follows = route.flow() != null && FOLLOWERS.contains(role);
        if (follows && proposal instanceof Proposal.Retype && onlyRenamesOrDrops(link)) {
            return ruling(ADAPTS, use(link) + ", whatever its type");
        }
        if (change == Change.OTHER_TYPE) {
            return follows
                    ? new Ruling(
                            new Judgement(ADAPTS, "It follows if the type of " + link.fromColumn() + " changes"),
                            derived(link))
                    : ruling(UNKNOWN, use(link) + ", whose type may change");
        }
        Column column = view.facts(Objects.requireNonNull(hop.from())).column(link.fromColumn());
        return proposal instanceof Proposal.Retype retype
                ? retype(link, column, retype.type(), follows, role, settings)
                : drop(link, column, follows, role, settings);
    }

    private static Ruling drop(
            Link link, @Nullable Column column, boolean follows, String role, Map<String, String> settings) {
        if (!follows || isNamed(link)) {
            return ruling(BREAKS, use(link));
        }
        if (column != null && column.key() && !"append".equals(settings.get("mode"))) {
            return ruling(BREAKS, "It tells rows apart by " + link.fromColumn());
        }
        if (!role.equals("loader")) {
            return passing("It goes on without the column");
        }
        return "keep".equals(settings.get("on-drop-column"))
                        || !"mirror".equals(settings.getOrDefault("mode", "mirror"))
                ? ruling(ADAPTS, "It keeps the column in its target, and no longer fills it")
                : passing("It drops the column from its target");
    }

    private static Ruling retype(
            Link link,
            @Nullable Column column,
            String type,
            boolean follows,
            String role,
            Map<String, String> settings) {
        ColumnType before =
                column == null ? null : SqlTypes.parse(Objects.requireNonNullElse(column.logicalType(), column.type()));
        ColumnType after = SqlTypes.parse(type);
        if (before == null || after == null) {
            return follows && !isNamed(link) && !role.equals("loader")
                    ? passing("It passes the new type on")
                    : ruling(UNKNOWN, "Cannot compare " + type + " with the type of " + link.fromColumn());
        }
        if (before.equals(after)) {
            return ruling(ADAPTS, "The type of " + link.fromColumn() + " stays the same");
        }
        if (!SqlTypes.sameFamily(before, after) && (!follows || isNamed(link))) {
            return ruling(BREAKS, use(link) + " as " + before);
        }
        if (!follows) {
            return ruling(UNKNOWN, use(link) + ", and may not take " + after);
        }
        if (isNamed(link)) {
            return new Ruling(new Judgement(ADAPTS, use(link) + ", which takes " + after + " as well"), derived(link));
        }
        if (!role.equals("loader")) {
            return passing("It passes the new type on");
        }
        if (Evolution.widens(before, after)) {
            return passing("It widens the column in its target");
        }
        if ("mirror".equals(settings.getOrDefault("mode", "mirror"))) {
            return passing("It changes the column's type in its target, and fills it from a new snapshot");
        }
        if (Evolution.widens(after, before)) {
            return ruling(ADAPTS, "It keeps the wider type in its target");
        }
        return column != null && column.key()
                ? ruling(BREAKS, "Its target holds old keys as " + before + ", which " + after + " cannot hold")
                : passing("It sets the old values aside in its target, and adds a column of the new type");
    }

    /** Whether the service's own configuration names the column, rather than passing on whatever comes. */
    private static boolean isNamed(Link link) {
        return link.expression() != null || link.indirect() || link.masking();
    }

    /** A rule service describes such a step as "rename a, b" or "drop a, b". */
    private static boolean onlyRenamesOrDrops(Link link) {
        String[] words = Objects.requireNonNullElse(link.expression(), "").split(" ", 2);
        return link.indirect()
                && words.length == 2
                && (words[0].equals("rename") || words[0].equals("drop"))
                && Stream.of(words[1].split(", ", -1)).anyMatch(link.fromColumn()::equalsIgnoreCase);
    }

    private static Change derived(Link link) {
        return link.indirect() || link.masking() ? Change.NONE : Change.OTHER_TYPE;
    }

    private static String use(Link link) {
        return link.expression() == null
                ? "It reads " + link.fromColumn()
                : "It uses " + link.fromColumn() + " in " + link.expression();
    }

    private static Ruling ruling(Verdict verdict, String reason) {
        return new Ruling(new Judgement(verdict, reason), Change.NONE);
    }

    private static Ruling passing(String reason) {
        return new Ruling(new Judgement(ADAPTS, reason), Change.AS_PROPOSED);
    }
}
