package io.headwater.rules.steps;

import io.headwater.schematypes.Audit;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Origin;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records of a quarantine topic. They form a table of their own, whose key is the rejected record's place in the
 * input: its partition, its offset, the reason, the bytes of a record that cannot be decoded, and then the input's columns
 * as they arrived, but masked or left out as in the output.
 */
public final class Quarantine {
    private static final List<Column> OWN = List.of(
            Column.of("_partition", ColumnType.INTEGER)
                    .withId("rejected:partition")
                    .withNullable(false),
            Column.of("_offset", ColumnType.BIGINT).withId("rejected:offset").withNullable(false),
            Column.of("_reason", ColumnType.TEXT).withId("rejected:reason"),
            Column.of("_bytes", ColumnType.BLOB).withId("rejected:bytes"));

    private final RuleSet rules;
    private final TableSchema schema;
    private final List<Kept> kept = new ArrayList<>();

    /** An input's column that the quarantine has too. */
    public record Kept(Column column, int index, @Nullable Masking masking) {}

    /** A record's place in the input. */
    public record Place(int partition, long offset) {}

    Quarantine(RuleSet rules, TableSchema input, Map<String, Masking> masks, Set<String> hidden) {
        this.rules = rules;
        List<Column> columns = new ArrayList<>();
        for (Column column : OWN) {
            String name = column.name();
            while (input.indexOfName(name) >= 0) {
                name += "_";
            }
            columns.add(column.withName(name));
        }
        for (int i = 0; i < input.columns().size(); i++) {
            Column column = input.columns().get(i);
            Masking masking = masks.get(column.id());
            if (masking != null || !hidden.contains(column.id())) {
                kept.add(new Kept(column, i, masking));
                ColumnType type = masking == null ? column.type() : masking.type(column.type());
                columns.add(new Column(
                        "input:" + column.id(),
                        column.name(),
                        type,
                        true,
                        masking == null ? column.nativeType() : null,
                        null,
                        column.comment()));
            }
        }
        TableName name = new TableName(input.name().schema(), rules.quarantine().replaceAll("[.-]", "_"));
        schema = new TableSchema(
                name,
                input.engine(),
                columns,
                List.of(OWN.get(0).id(), OWN.get(1).id()));
    }

    /** The quarantine of an input whose columns are not known. */
    public static Quarantine withoutColumns(RuleSet rules) {
        return new Quarantine(rules, TableSchema.of(rules.from(), 0), Map.of(), Set.of());
    }

    /** The place that a quarantine's record speaks of; null for any other record. */
    public static @Nullable Place place(Change change) {
        return change.schema().indexOfId(OWN.get(1).id()) == 1
                        && change.row()[0] instanceof Long partition
                        && change.row()[1] instanceof Long offset
                ? new Place(partition.intValue(), offset)
                : null;
    }

    public TableSchema schema() {
        return schema;
    }

    public List<Kept> kept() {
        return kept;
    }

    /**
     * The record for a rejected row.
     *
     * @param type an insert, or an update where the row is rejected again
     */
    public Change rejected(ChangeType type, Place place, Judgement judgement, Audit audit) {
        Change input = judgement.input();
        @Nullable Object[] row = row(place, judgement.rejection());
        for (int i = 0; i < kept.size(); i++) {
            Kept column = kept.get(i);
            Object value = input.row()[column.index];
            row[OWN.size() + i] = column.masking == null ? value : column.masking.apply(value, column.column.type());
        }
        return new Change(type, schema, row, null, input.origin(), audit);
    }

    /** The record for one that cannot be decoded. Its bytes cannot be masked, so they are kept only if no step hides anything. */
    public Change undecodable(ChangeType type, Place place, byte @Nullable [] bytes, Verdict verdict) {
        @Nullable Object[] row = row(place, verdict.rule() + ": " + verdict.reason());
        row[3] = rules.steps().stream().anyMatch(step -> step instanceof Mask || step instanceof Drop) ? null : bytes;
        return new Change(type, schema, row, null, Origin.UNKNOWN, new Audit(0, List.of(verdict)));
    }

    /** The delete for a record that a replay has settled. */
    public Change released(Place place) {
        return Change.of(ChangeType.DELETE, schema, row(place, null));
    }

    private @Nullable Object[] row(Place place, @Nullable String reason) {
        @Nullable Object[] row = new Object[schema.columns().size()];
        row[0] = (long) place.partition;
        row[1] = place.offset;
        row[2] = reason;
        return row;
    }
}
