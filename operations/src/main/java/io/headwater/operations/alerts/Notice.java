package io.headwater.operations.alerts;

/**
 * That an alert has begun or ceased to fire.
 *
 * @param id the same in every attempt to deliver it
 * @param namespace a service's pipeline, or a dataset's database or cluster
 * @param name of the service or dataset
 * @param time in milliseconds since the epoch
 */
public record Notice(String id, boolean firing, String namespace, String name, String message, long time) {
    String status() {
        return firing ? "firing" : "resolved";
    }

    /** One line for a person. */
    String headline(Alert alert) {
        return ((firing ? "Firing" : "Resolved") + ": " + alert.name() + ", " + name + " in " + namespace)
                .replaceAll("\\p{Cc}", " ");
    }
}
