package io.headwater.app.rules;

import static java.util.Objects.requireNonNullElse;

import io.headwater.app.pipeline.Section;
import io.headwater.app.pipeline.Setting;
import io.headwater.rules.RowStep;
import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ExpressionException;
import io.headwater.rules.steps.JavaStep;
import io.headwater.rules.steps.Rule;
import io.headwater.schematypes.ColumnType;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads steps that are users' classes, and loads those. */
record JavaSteps(Path file) {
    Rule read(Setting item) {
        Section section = item.section("java", "classpath", "reads", "sets");
        URL[] places = section.find("classpath").map(Setting::items).orElse(List.of()).stream()
                .map(this::place)
                .toArray(URL[]::new);
        return new JavaStep(
                load(section.require("java"), new URLClassLoader(places, RowStep.class.getClassLoader())),
                section.find("reads").map(Steps::columns).orElse(List.of()),
                section.find("sets")
                        .map(sets -> Steps.byColumn(sets, JavaSteps::type))
                        .orElse(Map.of()));
    }

    private URL place(Setting setting) {
        Path path = file.toAbsolutePath().resolveSibling(setting.word());
        if (!Files.exists(path)) {
            throw setting.mistake("there is no jar or folder " + path + ".");
        }
        try {
            return path.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RowStep load(Setting name, ClassLoader loader) {
        try {
            return Class.forName(name.word(), false, loader)
                    .asSubclass(RowStep.class)
                    .getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException e) {
            throw name.mistake(
                    "there is no class " + name.word() + ". Give its full name, and its jar under classpath.");
        } catch (ClassCastException | NoSuchMethodException | IllegalAccessException | InstantiationException e) {
            throw name.mistake(name.word() + " must be a public class that implements " + RowStep.class.getName()
                    + " and has a public constructor without arguments.");
        } catch (ReflectiveOperationException | LinkageError e) {
            throw name.mistake("cannot create " + name.word() + ": " + requireNonNullElse(e.getCause(), e) + ".");
        }
    }

    private static ColumnType type(Setting setting) {
        try {
            return Expression.type(setting.word());
        } catch (ExpressionException e) {
            throw setting.mistake(String.valueOf(e.getMessage()));
        }
    }
}
