package io.headwater.loaders;

import io.headwater.databases.Database;
import io.headwater.databases.Dialect;
import io.headwater.runtime.Template;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table that a topic's records call for: its name, and its columns' names and native types. One function names a
 * thing both for creating it and for finding it.
 */
final class TargetDesign {
    private final LoaderSettings settings;
    private final Dialect dialect;
    private final String defaultSchema;

    TargetDesign(LoaderSettings settings, String defaultSchema) {
        this.settings = settings;
        this.dialect = settings.database().dialect();
        this.defaultSchema = defaultSchema;
    }

    /** A dot in the template, and only there, separates a schema from the table. */
    TableName name(String topic, TableName source, @Nullable String engine) {
        Map<String, String> parts =
                Map.of("table", fold(source.table(), engine), "schema", fold(source.schema(), engine), "topic", topic);
        String template = settings.table().text();
        int dot = template.indexOf('.');
        String schema = dot < 0 ? "" : new Template(template.substring(0, dot)).fill(parts);
        return new TableName(
                schema.isEmpty() ? defaultSchema : schema, new Template(template.substring(dot + 1)).fill(parts));
    }

    /** Refuses a source that cannot be mirrored exactly, naming every reason. */
    TableSchema table(TableName name, TableSchema source) {
        List<String> problems = new ArrayList<>();
        if (source.key().isEmpty()) {
            problems.add("its records have no key. List the key's fields in the schema's property headwater.key");
        }
        checkLength(name.table(), problems);
        List<Column> columns = new ArrayList<>();
        Map<String, String> originals = new HashMap<>();
        for (Column column : source.columns()) {
            Column target = column(column, source.engine(), problems);
            String other = originals.put(target.name(), column.name());
            if (other != null) {
                problems.add("the columns " + other + " and " + column.name() + " would both be " + target.name()
                        + ". Rename one in a rule service");
            }
            columns.add(target.withNullable(column.nullable() && !source.isKey(column)));
        }
        for (MetadataColumn meta : settings.metadataColumns() ? MetadataColumn.values() : new MetadataColumn[0]) {
            Column target =
                    column(meta.column().withName(dialect.fold(meta.column().name())), null, problems);
            if (originals.containsKey(target.name())) {
                problems.add("it has a column " + target.name() + " of its own. Set metadata-columns: false");
            }
            columns.add(target);
        }
        if (!problems.isEmpty()) {
            throw new HeadwaterException(
                    "Cannot mirror " + source.name() + " as " + name + ": " + String.join("; ", problems) + ".");
        }
        return dialect.fit(new TableSchema(name, dialect.engine(), columns, source.key()));
    }

    private Column column(Column column, @Nullable String engine, List<String> problems) {
        String name = fold(column.name(), engine);
        checkLength(name, problems);
        String given = column.nativeType();
        // The text comes from a record's schema, so it is used only if the dialect reads it as this very type.
        boolean usable = given != null
                && dialect.engine().equals(engine)
                && column.type().equals(dialect.logicalType(given));
        String type = usable ? given : dialect.nativeType(column.type());
        if (type == null) {
            problems.add("no type of " + dialect.engine() + " holds every value of " + column.name() + ", a "
                    + column.type() + ". Convert it in a rule service");
        }
        return new Column(column.id(), name, column.type(), column.nullable(), type, null, column.comment());
    }

    /** A name in its source's usual letter case gets the target's. Any other was chosen with care, and is kept. */
    private String fold(String name, @Nullable String engine) {
        boolean usual = Database.dialectOf(engine)
                .filter(source -> source.fold(name).equals(name))
                .isPresent();
        return usual ? dialect.fold(name) : name;
    }

    private void checkLength(String name, List<String> problems) {
        if (name.isEmpty() || name.getBytes(StandardCharsets.UTF_8).length > dialect.maxNameBytes()) {
            problems.add(
                    "the name '" + name + "' does not have 1 to " + dialect.maxNameBytes() + " bytes. Choose another");
        }
    }
}
