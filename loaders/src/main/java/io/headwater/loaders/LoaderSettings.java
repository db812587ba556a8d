package io.headwater.loaders;

import io.headwater.databases.Database;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Template;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * One entry of a pipeline's loaders.
 *
 * @param table the target's name, from {@code {table}}, {@code {schema}} and {@code {topic}}
 * @param metadataColumns whether each row's origin is stored beside it
 */
public record LoaderSettings(
        String name, Database database, List<Glob> topics, Template table, boolean metadataColumns) {

    /** Those of the topics that this loader reads. A pattern never selects an internal one. */
    Set<String> select(Collection<String> existing) {
        Set<String> selected = new TreeSet<>();
        for (Glob glob : topics) {
            glob.select(existing).stream()
                    .filter(topic -> !glob.isPattern() || !topic.startsWith("_"))
                    .forEach(selected::add);
        }
        return selected;
    }
}
