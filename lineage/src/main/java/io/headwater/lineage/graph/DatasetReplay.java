package io.headwater.lineage.graph;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Mention.Role;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Statement.Says;
import io.headwater.lineage.graph.DatasetFacts.Version;
import io.headwater.lineage.graph.Spelling.Claim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what everyone has said about a dataset, oldest first. */
final class DatasetReplay {
    /** Whose word on a schema counts for more, least first. */
    private enum Authority {
        READER,
        WRITER,
        REGISTRY,
        /** Headwater's reader of a topic, which may be working through old records. */
        EXACT_BUT_BEHIND,
        EXACT
    }

    private record Speaker(String namespace, String job, String flow, Role role) {}

    private final List<Version> versions = new ArrayList<>();
    private final List<Long> retirements = new ArrayList<>();
    private final Map<Speaker, List<Column>> schemas = new HashMap<>();
    private final Map<Speaker, About> abouts = new LinkedHashMap<>();
    private final boolean everExact;

    private String kind;
    private Authority authority = Authority.READER;
    private @Nullable Speaker schemaBy;
    private @Nullable String description;
    private @Nullable Mention observation;
    private boolean declared;
    private boolean internal;
    private boolean described;
    private long updatedAt;

    private DatasetReplay(Dataset dataset, boolean everExact) {
        this.everExact = everExact;
        kind = Kinds.usualFor(dataset.engine());
    }

    static DatasetFacts asOf(Dataset dataset, long time) {
        List<Claim> claims = new ArrayList<>();
        dataset.spellings.forEach(spelling -> claims.addAll(spelling.claims));
        claims.sort(Comparator.comparing(Claim::revision, Revision.ORDER).thenComparingInt(Claim::index));
        DatasetReplay replay = new DatasetReplay(
                dataset,
                claims.stream()
                        .anyMatch(claim ->
                                isExact(claim) && !claim.mention().columns().isEmpty()));
        for (Claim claim : claims) {
            if (claim.revision().time() <= time) {
                replay.accept(claim);
            }
        }
        return replay.facts();
    }

    private static boolean isExact(Claim claim) {
        return claim.revision().statement().says() == Says.FLOW;
    }

    private void accept(Claim claim) {
        Mention mention = claim.mention();
        Statement statement = claim.revision().statement();
        long time = claim.revision().time();
        if (statement.says() == Says.GROUP) {
            return;
        }
        if (mention.role() == Role.OBSERVED) {
            observation = mention;
        } else {
            declared |= !mention.gone();
            if (mention.gone() != (retirements.size() % 2 == 1)) {
                retirements.add(time);
                schemas.clear();
            }
        }
        internal |= mention.role() == Role.INTERNAL;
        described |= mention.role() == Role.DESCRIBED && !mention.gone();
        if (mention.kind() != null && Set.of("table", "topic", "dataset").contains(mention.kind())) {
            kind = mention.kind();
        }
        updatedAt = time;
        Speaker speaker = new Speaker(
                statement.job() == null ? "" : statement.job().namespace(),
                statement.job() == null ? "" : statement.job().name(),
                statement.flow() == null ? "" : statement.flow().id(),
                mention.role());
        if (!mention.about().equals(About.UNSAID)) {
            abouts.merge(speaker, mention.about(), About::updatedBy);
            description = mention.about().description() == null
                    ? description
                    : mention.about().description();
        }
        if (!mention.columns().isEmpty()) {
            schema(speaker, authorityOf(claim), mention.columns(), time);
        }
    }

    private Authority authorityOf(Claim claim) {
        boolean read = claim.mention().role() == Role.READ;
        if (isExact(claim)) {
            return read && kind.equals("topic") ? Authority.EXACT_BUT_BEHIND : Authority.EXACT;
        }
        return read
                ? Authority.READER
                : claim.mention().role() == Role.OBSERVED ? Authority.REGISTRY : Authority.WRITER;
    }

    private void schema(Speaker speaker, Authority weight, List<Column> columns, long time) {
        // Two jobs that see a dataset differently would otherwise make a version at every run.
        boolean repeated = columns.equals(schemas.put(speaker, columns)) && speaker.role != Role.DESCRIBED;
        if (repeated || (weight == Authority.REGISTRY && everExact)) {
            return;
        }
        int last = versions.size() - 1;
        if (last >= 0 && yields(speaker, weight, columns, versions.get(last).columns())) {
            return;
        }
        authority = weight;
        schemaBy = speaker;
        if (last >= 0
                && Difference.between(versions.get(last).columns(), columns).isEmpty()) {
            versions.set(last, new Version(versions.get(last).time(), columns));
        } else {
            versions.add(new Version(time, columns));
        }
    }

    /** Readers often list only the columns that they use, and in types of their own. */
    private boolean yields(Speaker speaker, Authority weight, List<Column> columns, List<Column> current) {
        boolean weaker = weight.compareTo(authority) < 0;
        if (weaker && authority.compareTo(Authority.EXACT_BUT_BEHIND) >= 0) {
            return true;
        }
        if (!weaker && (weight != Authority.READER || speaker.equals(schemaBy))) {
            return false;
        }
        if (columns.equals(current)) {
            return true;
        }
        Set<String> known = current.stream().map(Column::name).collect(Collectors.toSet());
        return columns.stream().allMatch(column -> known.contains(column.name()));
    }

    private DatasetFacts facts() {
        About about = abouts.isEmpty()
                ? About.UNSAID
                : new About(
                        description,
                        abouts.values().stream()
                                .flatMap(one -> one.ownersOrNone().stream())
                                .distinct()
                                .toList(),
                        abouts.values().stream()
                                .flatMap(one -> one.tagsOrNone().stream())
                                .distinct()
                                .toList());
        boolean inCluster = observation != null && !observation.gone();
        return new DatasetFacts(
                (declared || inCluster) && retirements.size() % 2 == 0,
                kind,
                !declared,
                internal
                        || (!declared
                                && observation != null
                                && DatasetFacts.looksInternal(
                                        observation.dataset().name())),
                described || inCluster,
                updatedAt,
                List.copyOf(retirements),
                List.copyOf(versions),
                about,
                observation);
    }
}
