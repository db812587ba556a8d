package io.headwater.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What people say about a service or a dataset. */
record About(@Nullable String description, List<String> owners, List<String> tags) {
    static final About NOTHING = new About(null, List.of(), List.of());

    /** This, with {@code other} filling in what is not said. */
    About or(About other) {
        return new About(
                description == null ? other.description : description,
                owners.isEmpty() ? other.owners : owners,
                tags.isEmpty() ? other.tags : tags);
    }

    About withDescription(String description) {
        return new About(description, owners, tags);
    }

    About withOwners(String... owners) {
        return new About(description, List.of(owners), tags);
    }

    About withTags(String... tags) {
        return new About(description, owners, List.of(tags));
    }
}
