package io.headwater.app.pipeline;

import io.headwater.runtime.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A mapping whose keys Headwater defines. */
public final class Section {
    private final Setting whole;
    private final Map<String, Setting> settings = new LinkedHashMap<>();

    Section(Setting whole, List<String> valid) {
        this.whole = whole;
        List<String> mistakes = new ArrayList<>();
        whole.entries().forEach((typed, setting) -> {
            String key = typed.toLowerCase(Locale.ROOT);
            if (!valid.contains(key)) {
                String others = valid.size() > 12 && Spelling.isSlipFor(key, valid)
                        ? ""
                        : " The keys here are " + String.join(", ", valid) + ".";
                mistakes.add(setting.mistake("unknown key." + Spelling.didYouMean(key, valid) + others)
                        .getMessage());
            } else if (settings.put(key, setting) != null) {
                mistakes.add(setting.mistake("is given twice. Keep one.").getMessage());
            }
        });
        if (!mistakes.isEmpty()) {
            throw new BadFileException(mistakes);
        }
    }

    /** The keys that are given, in lower case and in the file's order. */
    public Set<String> keys() {
        return settings.keySet();
    }

    public Optional<Setting> find(String key) {
        return Optional.ofNullable(settings.get(key));
    }

    public Setting require(String key) {
        return find(key).orElseThrow(() -> whole.mistake("the key " + key + " is missing. Add it."));
    }
}
