package io.headwater.schematypes;

import static io.headwater.schematypes.RandomTables.TYPES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.avro.ChangeWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

class EvolutionTest {
    private static final Column ID = Column.of("id", ColumnType.INTEGER);

    @Test
    void wideningIsAnOrder() {
        for (ColumnType a : TYPES) {
            for (ColumnType b : TYPES) {
                assertThat(Evolution.widens(a, b) && Evolution.widens(b, a))
                        .as(a + " and " + b)
                        .isEqualTo(a.equals(b));
                for (ColumnType c : TYPES) {
                    if (Evolution.widens(a, b) && Evolution.widens(b, c)) {
                        assertThat(Evolution.widens(a, c)).as(a + " to " + c).isTrue();
                    }
                }
            }
        }
    }

    /** The writer refuses a value that its column would have to round. */
    @Test
    void everyValueFitsEveryTypeThatItsOwnWidensTo() throws IOException {
        RandomTables random = new RandomTables(1);
        for (ColumnType from : TYPES) {
            for (ColumnType to : TYPES) {
                TableSchema wider = TableSchema.of("t", 0, Column.of("v", to));
                for (int i = 0; Evolution.widens(from, to) && i < 20; i++) {
                    Object value = random.value(from);
                    Object widened = Values.widen(value, to);
                    new ChangeWriter(wider)
                            .write(
                                    Change.of(ChangeType.READ, wider, widened),
                                    EncoderFactory.get().binaryEncoder(OutputStream.nullOutputStream(), null));
                    if (widened instanceof BigDecimal decimal) {
                        assertThat(decimal).isEqualByComparingTo(Values.text(value));
                    }
                }
            }
        }
    }

    @Test
    void moreScaleWithoutMorePrecisionIsNoWidening() {
        assertThat(Evolution.widens(new Decimal(6, 2), new Decimal(8, 4))).isTrue();
        assertThat(Evolution.widens(new Decimal(6, 2), new Decimal(7, 4))).isFalse();
        assertThat(Evolution.widens(ColumnType.INTEGER, new Decimal(9, 0))).isFalse();
        assertThat(Evolution.widens(ColumnType.BIGINT, ColumnType.DOUBLE)).isFalse();
    }

    /** A TableSchema refuses two columns of one name, so each step is also shown to be possible when its turn comes. */
    @Test
    void aPlanTakesAnySchemaToAnyOther() {
        RandomTables random = new RandomTables(2);
        for (int i = 0; i < 3000; i++) {
            TableSchema table = random.table();
            TableSchema goal = random.table();
            for (Step step : Evolution.plan(table, goal)) {
                table = apply(table, step);
            }
            assertThat(table.columns()).containsExactlyInAnyOrderElementsOf(goal.columns());
            assertThat(table.key()).isEqualTo(goal.key());
            assertThat(Evolution.plan(goal, goal)).isEmpty();
        }
    }

    @Test
    void aRenameIsKnownByItsIdAndNeverByLikeness() {
        Column v = Column.of("v", ColumnType.INTEGER);
        TableSchema table = TableSchema.of("t", 1, ID, v);
        assertThat(Evolution.plan(table, TableSchema.of("t", 1, ID, v.withName("w"))))
                .containsExactly(new Step.Rename(v, "w"));
        assertThat(Evolution.plan(table, TableSchema.of("t", 1, ID, v.withId("new"))))
                .containsExactly(new Step.Drop(v), new Step.Add(v.withId("new")));
    }

    @Test
    void aUnionLosesNothing() {
        Column v = Column.of("v", ColumnType.varchar(9));
        Column old = Column.of("old", ColumnType.DATE).withNullable(false);
        Column added = Column.of("added", ColumnType.DATE).withNullable(false);
        TableSchema table = TableSchema.of("t", 1, ID, v, old);

        assertThat(Evolution.union(table, TableSchema.of("t", 1, ID, v.withType(ColumnType.varchar(1), null), added)))
                .isEqualTo(TableSchema.of("t", 1, ID, v, old.withNullable(true), added.withNullable(true)));
        assertThatThrownBy(() -> Evolution.union(table, TableSchema.of("t", 1, ID, v.withType(ColumnType.DATE, null))))
                .hasMessageContaining("column v changed from VARCHAR(9) to DATE");
    }

    private static TableSchema apply(TableSchema table, Step step) {
        List<Column> columns = new ArrayList<>(table.columns());
        if (step instanceof Step.Add add) {
            columns.add(add.column());
            return table.withColumns(columns);
        } else if (step instanceof Step.Drop drop) {
            assertThat(columns.remove(drop.column())).isTrue();
            return table.withColumns(columns);
        } else if (step instanceof Step.Rename rename) {
            return change(table, rename.column().name(), column -> column.withName(rename.newName()));
        } else if (step instanceof Step.Widen widen) {
            return change(table, widen.from().name(), column -> widen.to());
        } else if (step instanceof Step.Retype retype) {
            return change(table, retype.from().name(), column -> retype.to());
        } else if (step instanceof Step.SetNullable set) {
            return change(
                    table,
                    set.column().name(),
                    column -> column.withNullable(set.column().nullable()));
        }
        List<Column> key = step instanceof Step.SetKey set ? set.columns() : List.of();
        return new TableSchema(
                table.name(),
                table.engine(),
                columns,
                key.stream().map(Column::id).toList());
    }

    private static TableSchema change(TableSchema table, String name, UnaryOperator<Column> change) {
        assertThat(table.indexOfName(name)).isNotNegative();
        return table.map(column -> column.name().equals(name) ? change.apply(column) : column);
    }
}
