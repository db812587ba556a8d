package io.headwater.app.pipeline;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads YAML into {@link Setting}s. No message quotes a line of it, since any line may hold a password. */
public final class Yaml {
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_DEPTH = 40;
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setAllowDuplicateKeys(true)
            .setMaxAliasesForCollections(1000)
            .build();

    private Yaml() {}

    static Setting read(Path file, UnaryOperator<@Nullable String> environment) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new BadFileException(
                        file + ": larger than 2 MiB. Name tables and topics by patterns, or split it.");
            }
            return parse(file.toString(), Files.readString(file), environment);
        } catch (NoSuchFileException e) {
            throw new BadFileException(file + ": no such file.");
        } catch (AccessDeniedException e) {
            throw new BadFileException(file + ": this user may not read it.");
        } catch (CharacterCodingException e) {
            throw new BadFileException(file + ": not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new BadFileException(file + ": cannot be read: " + e.getMessage());
        }
    }

    /**
     * Parses a text.
     *
     * @param file what messages call it
     * @param environment looks up a variable
     */
    public static Setting parse(String file, String text, UnaryOperator<@Nullable String> environment) {
        try {
            limitDepth(file, text);
            Node root =
                    new Compose(SETTINGS).composeString(text).orElse(new ScalarNode(Tag.NULL, "", ScalarStyle.PLAIN));
            return new Setting(new Setting.Source(file, environment), "", root, root);
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(Mark::getLine).orElse(0);
            List<String> lines = text.lines().limit(line + 1L).toList();
            throw new BadFileException(file + ":" + (line + 1) + ": not valid YAML"
                    + explain(e.getProblem(), lines.subList(Math.max(0, lines.size() - 2), lines.size())));
        } catch (YamlEngineException e) {
            throw new BadFileException(file + ": not valid YAML: " + e.getMessage() + ". Save it as plain UTF-8 text.");
        }
    }

    /** Takes the line of the problem and the one before it, where a key may have been left without its value. */
    private static String explain(String problem, List<String> lines) {
        if (lines.stream().anyMatch(line -> line.matches(" *\t.*"))) {
            return ": a tab indents this line. Use spaces.";
        }
        if (lines.stream().anyMatch(line -> line.contains("\u00A0"))) {
            return ": this line or the one before has a no-break space. Type an ordinary space there.";
        }
        if (problem.contains("alias") || problem.contains("escape") || problem.contains("tag")) {
            return ". Put the value in single quotes if it begins with *, & or !, or holds a backslash.";
        }
        return ": " + problem
                + ". Check the indentation, and put a value in quotes if it holds a brace, a colon or a #.";
    }

    /** The composer and all readers recurse, and the parser does not. An alias counts as deep as what it stands for. */
    private static void limitDepth(String file, String text) {
        Deque<Level> open = new ArrayDeque<>();
        Map<Anchor, Level> anchors = new HashMap<>();
        for (Event event : new Parse(SETTINGS).parseString(text)) {
            Level inner = new Level();
            if (event instanceof AliasEvent alias) {
                inner = anchors.getOrDefault(alias.getAlias(), inner);
            } else if (event instanceof NodeEvent node && node.getAnchor().isPresent()) {
                anchors.put(node.getAnchor().get(), inner);
            } else if (event instanceof CollectionEndEvent) {
                inner = open.pop();
            }
            if (open.size() + inner.height > MAX_DEPTH || open.contains(inner)) {
                throw new BadFileException(
                        file + ":" + (event.getStartMark().map(Mark::getLine).orElse(0) + 1) + ": nested more than "
                                + MAX_DEPTH + " levels deep, or in itself.");
            }
            if (event instanceof CollectionStartEvent) {
                inner.height = 1;
                open.push(inner);
            } else if (!open.isEmpty()) {
                open.element().height = Math.max(open.element().height, inner.height + 1);
            }
        }
    }

    /** A node, with the number of collections from it to its deepest value. */
    private static final class Level {
        int height;
    }
}
