package io.headwater.producers.mysql;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableSchema;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A table as of one place in the log.
 *
 * @param collation the default for its new columns
 * @param counter the name of its AUTO_INCREMENT column, or empty
 * @param added how many columns it has gained, which makes each one's id new
 */
record Definition(TableSchema schema, String collation, String counter, int added) {
    static String newId(String name, int added) {
        return name + "#" + added;
    }

    /** Whether the same bytes in the log mean the same value in both columns. */
    static boolean readAlike(Column one, Column other) {
        return one.type().equals(other.type()) && charset(one).equals(charset(other));
    }

    static String charset(Column column) {
        return Cells.type(column).charset().replace("mb3", "");
    }

    /** The catalog's definition, in which the columns whose names are known here keep their ids. */
    Definition succeededBy(Definition catalog) {
        int count = added;
        Column[] columns = catalog.schema.columns().toArray(Column[]::new);
        for (int i = 0; i < columns.length; i++) {
            int known = schema.indexOfName(columns[i].name());
            columns[i] = columns[i].withId(
                    known < 0
                            ? newId(columns[i].name(), ++count)
                            : schema.columns().get(known).id());
        }
        List<String> key = IntStream.of(catalog.schema.keyIndexes())
                .mapToObj(i -> columns[i].id())
                .toList();
        return new Definition(
                new TableSchema(schema.name(), catalog.schema.engine(), List.of(columns), key),
                catalog.collation,
                catalog.counter,
                count);
    }

    /** Whether rows that were read by this definition are just as the other would have read them. */
    boolean agreesWith(Definition other) {
        List<Column> mine = schema.columns();
        List<Column> theirs = other.schema.columns();
        return schema.key().equals(other.schema.key())
                && mine.size() == theirs.size()
                && IntStream.range(0, mine.size())
                        .allMatch(i ->
                                mine.get(i).id().equals(theirs.get(i).id()) && readAlike(mine.get(i), theirs.get(i)));
    }

    /** With the name that the server has for UTF-8 of up to three bytes. */
    Definition withUtf8As(String name) {
        TableSchema spelled = schema.map(column -> column.withType(
                column.type(),
                column.typeText().replaceFirst(" COLLATE utf8(?:mb3)?(_\\w+)$", " COLLATE " + name + "$1")));
        return new Definition(spelled, collation, counter, added);
    }

    /** Takes the catalog's spelling of each column that it still has, so that a target is not altered twice. */
    Definition spelledAs(TableSchema catalog, TableSchema before) {
        TableSchema spelled = schema.map(column -> {
            int index = catalog.indexOfName(column.name());
            if (index < 0 || Objects.equals(column, before.withId(column.id()))) {
                return column;
            }
            Column listed = catalog.columns().get(index);
            return readAlike(column, listed) ? listed.withId(column.id()).withNullable(column.nullable()) : column;
        });
        return new Definition(spelled, collation, counter, added);
    }
}
