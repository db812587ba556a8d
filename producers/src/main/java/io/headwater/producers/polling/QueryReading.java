package io.headwater.producers.polling;

import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Follows the columns of a SELECT through joins, subqueries, WITH, UNION and views, to the columns of base tables. */
final class QueryReading {
    /** A column of a base table. */
    record Use(TableSchema table, String column) {}

    /**
     * A column of a result.
     *
     * @param owner the name by which the query knows its table
     * @param expression null for a copy
     */
    record Value(
            String owner,
            String name,
            Set<Use> uses,
            @Nullable String expression) {
        Value as(String newOwner, String newName) {
            return new Value(newOwner, newName, uses, expression);
        }
    }

    /** What a query can name: the results of WITH, and the columns of the queries around it, the nearest first. */
    private record Scope(Map<String, List<Value>> named, List<Value> columns) {}

    /** The query does something that this does not follow. */
    private static final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Relations relations;
    private final Set<TableSchema> tables = new LinkedHashSet<>();
    private final Map<Use, String> conditions = new LinkedHashMap<>();

    QueryReading(Relations relations) {
        this.relations = relations;
    }

    /** The result's columns; none if it cannot be followed. */
    List<Value> read(String sql) throws SQLException {
        try {
            return parsed(sql);
        } catch (Lost | HeadwaterException e) {
            return List.of();
        }
    }

    List<TableSchema> tables() {
        return List.copyOf(tables);
    }

    /** The columns that decide which rows there are. */
    Map<Use, String> conditions() {
        return conditions;
    }

    private List<Value> parsed(String sql) throws SQLException {
        try {
            if (CCJSqlParserUtil.parse(sql) instanceof Select select) {
                return select(select, new Scope(Map.of(), List.of()));
            }
        } catch (JSQLParserException e) {
            // The database has taken it, so it is SQL that only that engine knows.
        }
        throw new Lost();
    }

    private List<Value> select(Select select, Scope outer) throws SQLException {
        Scope scope = new Scope(new HashMap<>(outer.named), outer.columns);
        for (WithItem<?> with : list(select.getWithItemsList())) {
            List<String> names = list(with.getWithItemList()).stream()
                    .map(item -> bare(item.toString()))
                    .toList();
            scope.named.put(bare(with.getAliasName()), renamed(select(with.getSelect(), scope), "", names));
        }
        if (select instanceof ParenthesedSelect inner) {
            return select(inner.getSelect(), scope);
        } else if (select instanceof PlainSelect plain) {
            return plain(plain, scope);
        } else if (!(select instanceof SetOperationList)) {
            throw new Lost();
        }
        List<Value> union = new ArrayList<>();
        for (Select part : ((SetOperationList) select).getSelects()) {
            List<Value> values = select(part, scope);
            for (int i = 0; i < values.size(); i++) {
                if (i < union.size()) {
                    union.set(i, merged(union.get(i), values.get(i)));
                } else {
                    union.add(values.get(i));
                }
            }
        }
        return union;
    }

    private List<Value> plain(PlainSelect select, Scope outer) throws SQLException {
        List<Value> own =
                select.getFromItem() == null ? List.of() : joined(select.getFromItem(), select.getJoins(), outer);
        Scope scope = within(outer, own);
        List<Value> result = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            Expression expression = item.getExpression();
            if (expression instanceof AllTableColumns all) {
                own.stream()
                        .filter(value -> value.owner.equals(bare(all.getTable().getName())))
                        .forEach(result::add);
            } else if (expression instanceof AllColumns) {
                result.addAll(own);
            } else {
                Value value = expression instanceof Column column
                        ? column(column, scope)
                        : new Value("", "", uses(expression, scope), expression.toString());
                result.add(value.as(
                        "",
                        item.getAlias() == null
                                ? value.name
                                : bare(item.getAlias().getName())));
            }
        }
        decide(select.getWhere(), scope);
        List<Value> grouped = new ArrayList<>(scope.columns);
        grouped.addAll(result);
        decide(select.getHaving(), new Scope(scope.named, grouped));
        decide(
                select.getGroupBy() == null ? null : select.getGroupBy().getGroupByExpressionList(),
                new Scope(scope.named, grouped));
        return result;
    }

    private List<Value> joined(FromItem first, @Nullable List<Join> joins, Scope outer) throws SQLException {
        List<Value> columns = new ArrayList<>(from(first, outer));
        for (Join join : list(joins)) {
            columns.addAll(from(join.getFromItem(), within(outer, columns)));
            if (join.isNatural()) {
                throw new Lost();
            }
            for (Expression on : join.getOnExpressions()) {
                decide(on, within(outer, columns));
            }
            for (Column shared : list(join.getUsingColumns())) {
                columns.stream()
                        .filter(value -> value.name.equals(bare(shared.getColumnName())))
                        .forEach(value ->
                                value.uses.forEach(use -> conditions.putIfAbsent(use, "USING (" + shared + ")")));
            }
        }
        return columns;
    }

    private List<Value> from(FromItem item, Scope scope) throws SQLException {
        Alias alias = item.getAlias();
        String owner = alias != null ? bare(alias.getName()) : item instanceof Table table ? bare(table.getName()) : "";
        List<String> names = alias == null
                ? List.of()
                : list(alias.getAliasColumns()).stream()
                        .map(column -> bare(column.name))
                        .toList();
        if (item instanceof Table table) {
            List<Value> named = table.getSchemaName() == null ? scope.named.get(bare(table.getName())) : null;
            return renamed(named != null ? named : stored(table), owner, names);
        } else if (item instanceof Select select) {
            return renamed(select(select, scope), owner, names);
        } else if (item instanceof ParenthesedFromItem group) {
            List<Value> columns = joined(group.getFromItem(), group.getJoins(), scope);
            return alias == null ? columns : renamed(columns, owner, names);
        }
        throw new Lost();
    }

    private List<Value> stored(Table table) throws SQLException {
        TableName name = relations
                .find(table.getUnquotedSchemaName(), table.getUnquotedName())
                .orElseThrow(Lost::new);
        TableSchema schema = relations.describeStored(name);
        Optional<String> view = relations.definition(name);
        if (view.isPresent()) {
            return renamed(
                    parsed(view.get()),
                    "",
                    schema.columns().stream()
                            .map(column -> column.name().toLowerCase(Locale.ROOT))
                            .toList());
        }
        tables.add(schema);
        return schema.columns().stream()
                .map(column -> new Value(
                        "", column.name().toLowerCase(Locale.ROOT), Set.of(new Use(schema, column.name())), null))
                .toList();
    }

    private void decide(@Nullable Expression condition, Scope scope) throws SQLException {
        if (condition != null) {
            uses(condition, scope).forEach(use -> conditions.putIfAbsent(use, condition.toString()));
        }
    }

    private Set<Use> uses(Expression expression, Scope scope) throws SQLException {
        Set<Use> uses = new LinkedHashSet<>();
        List<Select> subqueries = new ArrayList<>();
        expression.accept(
                new ExpressionVisitorAdapter<@Nullable Void>() {
                    @Override
                    public <S> @Nullable Void visit(Column column, S context) {
                        uses.addAll(column(column, scope).uses);
                        return null;
                    }

                    @Override
                    public <S> @Nullable Void visit(ParenthesedSelect select, S context) {
                        return visit((Select) select, context);
                    }

                    @Override
                    public <S> @Nullable Void visit(Select select, S context) {
                        subqueries.add(select);
                        return null;
                    }
                },
                "");
        for (Select subquery : subqueries) {
            select(subquery, scope).forEach(value -> uses.addAll(value.uses));
        }
        return uses;
    }

    private static Value column(Column column, Scope scope) {
        String owner = column.getTable() == null || column.getTable().getName() == null
                ? null
                : bare(column.getTable().getName());
        return scope.columns.stream()
                .filter(value ->
                        value.name.equals(bare(column.getColumnName())) && (owner == null || value.owner.equals(owner)))
                .findFirst()
                .orElseThrow(Lost::new);
    }

    private static Value merged(Value one, Value other) {
        Set<Use> uses = new LinkedHashSet<>(one.uses);
        uses.addAll(other.uses);
        return new Value(one.owner, one.name, uses, one.expression != null ? one.expression : other.expression);
    }

    private static Scope within(Scope outer, List<Value> own) {
        List<Value> columns = new ArrayList<>(own);
        columns.addAll(outer.columns);
        return new Scope(outer.named, columns);
    }

    private static List<Value> renamed(List<Value> values, String owner, List<String> names) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i).as(owner, i < names.size() ? names.get(i) : values.get(i).name))
                .toList();
    }

    private static String bare(String name) {
        return name.replaceAll("^[\"`]|[\"`]$", "").toLowerCase(Locale.ROOT);
    }

    private static <T> List<T> list(@Nullable List<T> items) {
        return Objects.requireNonNullElse(items, List.of());
    }
}
