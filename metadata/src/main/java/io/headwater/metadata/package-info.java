/**
 * What a service says about itself. {@link io.headwater.metadata.MetadataPublisher} writes it to Kafka; the format is
 * described in {@code docs/metadata.md}.
 */
package io.headwater.metadata;
