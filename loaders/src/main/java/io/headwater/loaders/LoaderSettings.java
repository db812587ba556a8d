package io.headwater.loaders;

import io.headwater.databases.Database;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Template;
import io.headwater.schematypes.TableName;
import io.headwater.wire.SharedTopics;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a pipeline's loaders.
 *
 * @param table the target's name, from {@code {table}}, {@code {schema}} and {@code {topic}}
 * @param metadataColumns whether each row's origin is stored beside it
 * @param auditColumns whether what rules decided about each row is stored beside it
 * @param types the first that names a column decides its type
 * @param keys for records whose schema names no key; the first that fits a topic counts
 * @param manySources whether several sources share each table, whose key then begins with the source's name
 * @param twoWay the topic into which the target's own changes go on their way to this loader's source
 */
public record LoaderSettings(
        String name,
        Database database,
        List<Glob> topics,
        Template table,
        Mode mode,
        boolean metadataColumns,
        boolean auditColumns,
        List<ChosenType> types,
        List<Key> keys,
        OnError onError,
        OnDropColumn onDropColumn,
        OnTruncate onTruncate,
        ExistingTable existingTable,
        LetterCase names,
        boolean manySources,
        @Nullable String twoWay) {

    /** What a target table holds. */
    public enum Mode {
        /** The source's rows. */
        MIRROR,
        /** Every row that was inserted, as it was then. */
        APPEND,
        /** A row for each change, with the old and the new values. */
        AUDIT
    }

    /** What becomes of a record that cannot be read, or a row that its table cannot hold. */
    public enum OnError {
        STOP,
        QUARANTINE
    }

    /** What becomes of a column that the source no longer has. */
    public enum OnDropColumn {
        DROP,
        KEEP
    }

    /** Whether a mirror is emptied with its source. */
    public enum OnTruncate {
        APPLY,
        IGNORE
    }

    /** What becomes of a table that holds rows which Headwater did not write. */
    public enum ExistingTable {
        REFUSE,
        ADOPT,
        REPLACE
    }

    /** Whether names go from the source's usual letter case to the target's. */
    public enum LetterCase {
        FOLD,
        KEEP
    }

    /** The fields that tell apart the rows of some topics. */
    public record Key(Glob topics, List<String> fields) {}

    /** A choice as the pipeline file spells it. */
    static String spelled(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    /** Those of the topics, and of the parts of shared topics, that this loader reads. */
    public Set<String> select(Collection<String> existing) {
        Set<String> read = Glob.selectTopics(
                topics, existing.stream().map(SharedTopics::topicOf).distinct().toList());
        return existing.stream()
                .filter(name -> read.contains(SharedTopics.topicOf(name)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Empty if the user has named none. */
    List<String> keyOf(String topic) {
        return keys.stream()
                .filter(key -> key.topics().matches(topic))
                .findFirst()
                .map(Key::fields)
                .orElse(List.of());
    }

    @Nullable
    ChosenType chosenType(TableName source, TableName target, String column) {
        return types.stream()
                .filter(chosen -> chosen.names(source, target, column))
                .findFirst()
                .orElse(null);
    }

    /** Whether others write to its tables too, so that no one source decides their layout. */
    boolean sharesTables() {
        return manySources || twoWay != null;
    }

    /** A table of past rows keeps their columns too. */
    boolean keepsColumns() {
        return onDropColumn == OnDropColumn.KEEP || mode != Mode.MIRROR;
    }
}
