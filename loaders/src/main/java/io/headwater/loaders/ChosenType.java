package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.NativeType;
import io.headwater.runtime.Glob;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.SqlTypes;
import io.headwater.schematypes.TableName;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A type that the user has chosen for columns of a target.
 *
 * @param columns {@code table.column} or {@code schema.table.column}, by the source's or the target's names
 * @param nativeType as the target's catalog spells it
 */
public record ChosenType(Glob columns, ColumnType type, String nativeType) {
    /** Reads a type as people write it, such as {@code varchar(200)}. The text itself never reaches SQL unchecked. */
    public static ChosenType of(String columns, String text, Dialect dialect) {
        if (!columns.contains(".")) {
            throw new HeadwaterException("expected table.column before the colon, or *." + columns + ".");
        }
        String folded = dialect.fold(text.toLowerCase(Locale.ROOT));
        ColumnType own = dialect.logicalType(folded);
        ColumnType common = SqlTypes.parse(text);
        String usual = common == null ? null : dialect.nativeType(common);
        // Such as jsonb, where the usual type for the same values is json.
        boolean variant = usual == null
                || (Objects.equals(common, own)
                        && !NativeType.parse(usual)
                                .name()
                                .equals(NativeType.parse(folded).name()));
        if (own != null && !(own instanceof ColumnType.Other) && variant) {
            return new ChosenType(new Glob(columns), own, folded);
        }
        if (common == null || usual == null) {
            throw new HeadwaterException("Headwater knows no type " + text + " in " + dialect.engine()
                    + ". Name one such as varchar(200), numeric(12,2), bigint or timestamp(3).");
        }
        return new ChosenType(new Glob(columns), common, usual);
    }

    boolean names(TableName source, TableName target, String column) {
        return Stream.of(source.table(), source.toString(), target.table(), target.toString())
                .anyMatch(table -> columns.matches(table + "." + column));
    }
}
