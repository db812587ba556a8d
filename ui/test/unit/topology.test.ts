import { expect, test } from "vitest";
import type { Topology } from "../../src/api/types";
import { drawTopology } from "../../src/topology/draw";

const subscriptions = "KTABLE-FK-JOIN-SUBSCRIPTION-REGISTRATION-0000000006-topic";
const plain = { subtopology: 0, topics: [], stores: [], next: [] };
const topology: Topology = {
  text: "",
  steps: [
    { ...plain, name: "KSTREAM-SOURCE-0000000000", kind: "source", pattern: "loans.*", next: ["subscribe"] },
    { ...plain, name: "subscribe", kind: "sink", topics: [subscriptions] },
    { ...plain, name: "receive", kind: "source", topics: [subscriptions], next: ["KSTREAM-SINK-0000000012"] },
    { ...plain, name: "KSTREAM-SINK-0000000012", kind: "sink", dynamic: true },
  ],
};

function links(showInternal: boolean): string[] {
  const { cards, links } = drawTopology(topology, showInternal);
  const title = (id: string) => cards.find((card) => card.id === id)?.title;
  return links.map(({ from, to, line }) => `${title(from)} ${line ? "..." : "->"} ${title(to)}`).sort();
}

test("a topology has its pattern and dynamic sink, and a dashed link in place of a join's own topic", () => {
  expect(links(false)).toEqual([
    "Sink 12 -> Any topic",
    "Source 0 -> subscribe",
    "loans.* -> Source 0",
    "receive -> Sink 12",
    "subscribe ... receive",
  ]);
});

test("an internal topic that is asked for stands between its writer and its reader", () => {
  expect(links(true)).toEqual(expect.arrayContaining([`subscribe -> ${subscriptions}`, `${subscriptions} -> receive`]));
  expect(links(true)).not.toContain("subscribe ... receive");
});
