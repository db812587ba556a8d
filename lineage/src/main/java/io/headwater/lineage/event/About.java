package io.headwater.lineage.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What people say about a job or a dataset. Null is "not said", and leaves what was said before. */
public record About(
        @Nullable String description,
        @Nullable List<String> owners,
        @Nullable List<Tag> tags) {
    public static final About UNSAID = new About(null, null, null);

    /** A label on the whole subject, or on one of its columns. */
    public record Tag(String name, @Nullable String column) {}

    public About updatedBy(About newer) {
        return newer.equals(UNSAID)
                ? this
                : new About(
                        newer.description == null ? description : newer.description,
                        newer.owners == null ? owners : newer.owners,
                        newer.tags == null ? tags : newer.tags);
    }

    public List<String> ownersOrNone() {
        return owners == null ? List.of() : owners;
    }

    public List<Tag> tagsOrNone() {
        return tags == null ? List.of() : tags;
    }
}
