package io.headwater.runtime;

import io.headwater.schematypes.TableSchema;
import java.util.List;

/**
 * Some keys of a table's topic, as a request names them. The components' names are part of the stored format.
 *
 * @param types those of the key's columns when the request was made
 * @param values each key's, as text
 */
public record RowKeys(List<String> types, List<List<String>> values) {
    public static List<String> typesOf(TableSchema table) {
        return table.keyColumns().stream()
                .map(column -> column.type().toString())
                .toList();
    }
}
