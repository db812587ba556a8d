package io.headwater.fuzz;

import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A pipeline file, whose reading connects to nothing. It is read, or refused with its place. */
final class PipelineFileTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        return Target.texts("""
                connections:
                  a: &a {url: "jdbc:postgresql://localhost:1/a", password: "${P:-x}"}
                  b: {<<: *a, url: "jdbc:mariadb://localhost:1/b"}
                producers:
                  p: {connection: a, tables: [s.t*, {name: s.u, key: id, where: "id > 1"}], topic: "{table}"}
                loaders:
                  l: {connection: b, topics: u, types: {u.a: varchar(9)}}
                """, """
                embedded-kafka: {port: 0, data-dir: d}
                server: {port: 0, tokens: [{token: 12345678, rights: data}]}
                rules:
                  r: {from: a, to: b, steps: [{set: {x: y}}, {mask: {e: {hash: 0123456789abcdef}}}, {drop: z}]}
                """, """
                kafka: {bootstrap.servers: "localhost:1", linger.ms: 5}
                schema-registry: built-in
                server: &s {aliases: *s}
                """);
    }

    @Override
    public void take(byte[] input) throws IOException {
        Path file = Files.write(Files.createTempFile("fuzz", ".yaml"), input);
        try {
            PipelineFile.read(file, name -> null);
        } catch (BadFileException e) {
            Target.require(e.getMessage().startsWith(file + ":"), "A refusal says where");
        } finally {
            Files.delete(file);
        }
    }
}
