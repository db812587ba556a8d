package io.headwater.app.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Rig;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestMySql;
import java.nio.file.Path;
import java.util.List;

/** The servers whose binlogs differ, each at its default settings for metadata. */
enum Flavor {
    MARIADB,
    MYSQL,
    /** The one with GTIDs. */
    MYSQL_5_7;

    private static final class Old {
        static final TestMySql SERVER = TestMySql.mysqlOfVersion(
                "5.7",
                "--gtid-mode=ON",
                "--enforce-gtid-consistency",
                "--sql-mode=",
                "--sync-binlog=0",
                "--innodb-flush-log-at-trx-commit=0");

        static {
            Runtime.getRuntime().addShutdownHook(new Thread(SERVER::close));
        }
    }

    TestMySql server() {
        return switch (this) {
            case MARIADB -> TestMySql.sharedMariadb();
            case MYSQL -> TestMySql.sharedMysql();
            case MYSQL_5_7 -> Old.SERVER;
        };
    }

    Rig rig(Path folder) {
        return rig(folder, server().database());
    }

    /** Into MariaDB. */
    static Rig rig(Path folder, TestDatabase source) {
        return new Rig(folder, source, TestMySql.sharedMariadb().database());
    }

    /** Asserts that the target's table has the source's columns and rows. */
    static void assertMirrored(Rig rig, String table) {
        String columns = "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE()"
                + " AND table_name = '" + table + "' AND LEFT(column_name, 2) <> '__'";
        List<String> names = rig.source.rows(columns);
        assertThat(rig.target.rows(columns)).as("columns of " + table).containsExactlyInAnyOrderElementsOf(names);
        String rows = "SELECT `" + String.join("`, `", names) + "` FROM " + table;
        assertThat(rig.target.rows(rows).stream().sorted().toList())
                .as("rows of " + table)
                .isEqualTo(rig.source.rows(rows).stream().sorted().toList());
    }
}
