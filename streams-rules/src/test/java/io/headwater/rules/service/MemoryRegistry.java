package io.headwater.rules.service;

import io.headwater.wire.SchemaRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

final class MemoryRegistry implements SchemaRegistry {
    private final List<Schema> schemas = new ArrayList<>();
    private final Map<String, Schema> newest = new HashMap<>();

    @Override
    public int register(String subject, Schema schema) {
        schemas.add(schema);
        newest.put(subject, schema);
        return schemas.size();
    }

    @Override
    public Optional<Schema> schema(int id) {
        return schemas.stream().skip(id - 1L).findFirst();
    }

    @Override
    public Optional<Schema> latest(String subject) {
        return Optional.ofNullable(newest.get(subject));
    }

    @Override
    public void close() {}
}
