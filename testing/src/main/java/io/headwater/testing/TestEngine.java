package io.headwater.testing;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The engines that run here as servers, each with its types and their most awkward values. */
public enum TestEngine {
    POSTGRESQL,
    MARIADB,
    MYSQL;

    /** A type as it is declared, and values as SQL. */
    public record TypeCase(String name, String type, List<String> values) {}

    /** An empty database on the shared server. */
    public TestDatabase database() {
        return switch (this) {
            case POSTGRESQL -> TestPostgres.shared().database();
            case MARIADB -> TestMySql.sharedMariadb().database();
            case MYSQL -> TestMySql.sharedMysql().database();
        };
    }

    /** A database that has the types which the cases use. */
    public TestDatabase source() {
        TestDatabase database = target();
        if (this == POSTGRESQL) {
            database.execute(
                    "CREATE TYPE mood AS ENUM ('sad', 'happy')",
                    "CREATE TYPE pair AS (a int, b text)",
                    "CREATE DOMAIN code AS varchar(5) CHECK (VALUE <> '')",
                    "CREATE TYPE floatrange AS RANGE (subtype = float8)",
                    "CREATE TYPE \"Odd \"\"Nest\"\"\" AS (m mood, \"p, q\" pair, n numeric(4,2)[], t timestamptz)");
        }
        return database;
    }

    /** A database that has only the extension which the cases use. */
    public TestDatabase target() {
        TestDatabase database = database();
        if (this == POSTGRESQL) {
            database.execute("CREATE EXTENSION citext");
        }
        return database;
    }

    public List<TypeCase> cases() {
        try (var json = TestEngine.class.getResourceAsStream("/type-cases.json")) {
            Map<String, List<TypeCase>> all = new ObjectMapper().readValue(json, new TypeReference<>() {});
            return Objects.requireNonNull(all.get(this == POSTGRESQL ? "postgresql" : "mariadb")).stream()
                    .filter(type -> this != MYSQL || !type.type().matches("uuid|inet6"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
