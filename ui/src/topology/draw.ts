import type { Topology } from "../api/types";
import { type Card, type Drawing, distinct, type Link } from "../diagram/drawing";
import { label } from "../text/format";

const topicPrefix = "topic:";

/** Kafka Streams describes its own topics without the application's prefix, but always with one of these endings. */
function isInternal(topic: string): boolean {
  return /-(repartition|changelog|subscription-(registration|response)(-\d+)?-topic)$/i.test(topic);
}

/** A generated name such as KSTREAM-KEY-SELECT-0000000001 becomes "Key select 1". A chosen one stays. */
function shortName(name: string): string {
  const [, what, number] = name.match(/^K(?:STREAM|TABLE)-([A-Z-]+)-(\d{10})$/) ?? [];
  return what ? `${label(what.toLowerCase())} ${Number(number)}` : name;
}

function topicCard(name: string, subtitle: string, dashed: boolean): Card {
  return { id: topicPrefix + name, look: { hue: "topic", glyph: "kafka" }, title: name, subtitle, dashed, rows: [] };
}

/** A Streams app's steps between its topics. A hidden internal topic leaves a dashed link from writer to reader. */
export function drawTopology({ steps }: Topology, showInternal: boolean): Drawing {
  const cards = new Map<string, Card>();
  const links: Link[] = [];
  for (const step of steps) {
    const id = `step:${step.name}`;
    cards.set(id, {
      id,
      look: { hue: "service", glyph: step.kind },
      title: shortName(step.name),
      subtitle: step.global ? "Global store" : `Sub-topology ${step.subtopology}`,
      rows: step.stores.map((store) => ({ id: store, label: store, tag: "store" })),
    });
    links.push(...step.next.map((next) => ({ from: id, to: `step:${next}` })));

    const topics: Card[] = [];
    for (const topic of step.topics) {
      if (showInternal || !isInternal(topic)) {
        topics.push(topicCard(topic, isInternal(topic) ? "Internal topic" : "Kafka topic", isInternal(topic)));
      } else if (step.kind === "sink") {
        const readers = steps.filter((other) => other.kind === "source" && other.topics.includes(topic));
        links.push(...readers.map((reader): Link => ({ from: id, to: `step:${reader.name}`, line: "dashed" })));
      }
    }
    if (step.topics.length === 0 && (step.pattern || step.dynamic)) {
      const card = step.pattern
        ? topicCard(step.pattern, "Topic pattern", true)
        : topicCard("Any topic", "Chosen for each record", true);
      topics.push({ ...card, id: `open:${step.name}` });
    }
    for (const topic of topics) {
      cards.set(topic.id, topic);
      links.push(step.kind === "sink" ? { from: id, to: topic.id } : { from: topic.id, to: id });
    }
  }
  return { cards: [...cards.values()], links: distinct(links.filter(({ to }) => cards.has(to))) };
}
