package io.headwater.lineage.graph;

import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Derivation;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one copy of each name, schema and column mapping. Writer and readers of a dataset all repeat its schema. */
final class Pool {
    private final Map<Object, Object> copies = new HashMap<>();

    Statement share(Statement statement) {
        return new Statement(
                statement.says(),
                statement.job(),
                each(statement.mentions(), this::mention),
                each(statement.derivations(), this::derivation),
                statement.flow(),
                statement.holding());
    }

    private Mention mention(Mention mention) {
        return new Mention(
                name(mention.dataset()),
                mention.role(),
                textOrNull(mention.kind()),
                one(mention.columns(), columns -> each(columns, this::column)),
                one(mention.about(), UnaryOperator.identity()),
                List.copyOf(mention.symlinks()),
                mention.gone(),
                mention.partitions());
    }

    private Column column(Column column) {
        return new Column(
                text(column.name()),
                text(column.type()),
                column.nullable(),
                column.key(),
                textOrNull(column.logicalType()),
                textOrNull(column.description()),
                textOrNull(column.id()));
    }

    private Derivation derivation(Derivation derivation) {
        return new Derivation(
                name(derivation.output()),
                each(
                        derivation.sources(),
                        source -> new Derivation.Source(
                                name(source.input()), one(source.links(), links -> each(links, this::link)))),
                derivation.exhaustive(),
                List.copyOf(derivation.constants()));
    }

    private Link link(Link link) {
        return new Link(
                text(link.fromColumn()),
                text(link.toColumn()),
                link.certainty(),
                textOrNull(link.expression()),
                link.masking(),
                link.indirect());
    }

    private DatasetName name(DatasetName name) {
        return one(
                name,
                first -> new DatasetName(
                        text(first.namespace()),
                        first.name(),
                        textOrNull(first.machine()),
                        textOrNull(first.clusterId())));
    }

    private String text(String text) {
        return one(text, UnaryOperator.identity());
    }

    private @Nullable String textOrNull(@Nullable String text) {
        return text == null ? null : text(text);
    }

    private static <T> List<T> each(List<T> values, UnaryOperator<T> share) {
        return values.isEmpty() ? List.of() : values.stream().map(share).toList();
    }

    @SuppressWarnings("unchecked") // Equal values are of one type.
    private <T> T one(T value, UnaryOperator<T> shareParts) {
        T copy = (T) copies.get(value);
        if (copy == null) {
            copy = shareParts.apply(value);
            copies.put(copy, copy);
        }
        return copy;
    }
}
