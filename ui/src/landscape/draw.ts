import type { Landscape } from "../api/types";
import type { Card, Drawing, Link } from "../diagram/drawing";
import { engineName, type Status, statusOf } from "../nodes/appearance";
import { isLogo, type Look } from "../nodes/Tile";
import { byName, contains, count, plural } from "../text/format";

export type Host = Landscape["hosts"][number];
export type System = Landscape["systems"][number];
export type Deployed = Host["instances"][number];

export const mostHosts = 40;
const mostInstances = 12;

export const hostId = (host: Host) => `host:${host.name}`;
export const systemId = (namespace: string) => `system:${namespace}`;

export const hostStates: Record<Host["state"], Status> = {
  down: { text: "Down", tone: "bad" },
  degraded: { text: "Degraded", tone: "warn" },
  live: { text: "Live", tone: "good" },
};

/** An instance disagrees when its service does. */
export function statusOfInstance(instance: Deployed): Status | undefined {
  return statusOf({ ...instance, disagreeing: instance.service.disagreeing });
}

export function lookOfSystem({ kind, engine }: System): Look {
  const hue = ({ database: "table", cluster: "topic", other: "dataset" } as const)[kind];
  return { hue, glyph: isLogo(engine) ? engine : kind === "database" ? "database" : hue };
}

export function describeSystem({ kind, engine, datasets }: System): string {
  const noun = { database: "table", cluster: "topic", other: "dataset" }[kind];
  return [engine && engineName(engine), plural(datasets, noun)].filter(Boolean).join(" · ");
}

/** The hosts that match. If they are too many to draw: the selected one, then those in the worst state. */
export function hostsToDraw(hosts: Host[], filter: string, selected: string | undefined) {
  const matching = hosts.filter(({ name, instances }) =>
    [name, ...instances.flatMap((each) => [each.service.name, ...each.reads, ...each.writes])].some((text) =>
      contains(text, filter),
    ),
  );
  const rank = (host: Host) => (hostId(host) === selected ? -1 : Object.keys(hostStates).indexOf(host.state));
  const drawn = matching.toSorted((a, b) => rank(a) - rank(b)).slice(0, mostHosts);
  return { drawn: drawn.sort((a, b) => byName(a.name, b.name)), matching: matching.length };
}

function hostCard(host: Host): Card {
  const status = hostStates[host.state];
  const rows: Card["rows"] = host.instances.slice(0, mostInstances).map((instance) => {
    const { text = "", tone = "neutral" } = statusOfInstance(instance) ?? {};
    const id = `${instance.service.id} ${instance.id}`;
    return { id, label: instance.service.name, note: text, noteChars: 12, tone, hint: "Open its lineage" };
  });
  const others = host.instances.length - rows.length;
  return {
    id: hostId(host),
    look: { hue: "neutral", glyph: "host" },
    title: host.name,
    subtitle: `Host · ${plural(host.instances.length, "instance")}`,
    status,
    outline: status.tone === "good" ? undefined : status.tone,
    rows: others > 0 ? [...rows, { id: "", label: `${count(others)} more…`, hint: "List them all" }] : rows,
  };
}

/** Three columns: systems that are only read, hosts, and systems that are written. Arrows give the direction. */
export function drawLandscape(hosts: Host[], systems: System[], selected: string | undefined): Drawing {
  const known = new Set(systems.map(({ namespace }) => namespace));
  const written = new Set(hosts.flatMap((host) => host.instances.flatMap((instance) => instance.writes)));
  const cards = hosts.map(hostCard);
  const uses = new Map<string, { host: string; row: string; system: string; reads: boolean; writes: boolean }>();
  for (const host of hosts) {
    host.instances.forEach((instance, index) => {
      const row = index < mostInstances ? `${instance.service.id} ${instance.id}` : "";
      for (const system of [...instance.reads, ...instance.writes].filter((each) => known.has(each))) {
        const key = JSON.stringify([host.name, row, system]);
        const use = uses.get(key) ?? { host: hostId(host), row, system, reads: false, writes: false };
        use.reads ||= instance.reads.includes(system);
        use.writes ||= instance.writes.includes(system);
        uses.set(key, use);
      }
    });
  }
  const links = [...uses.values()].map(({ host, row, system, reads, writes }): Link => {
    const tone = selected === host || selected === systemId(system) ? "info" : undefined;
    if (!written.has(system)) return { from: systemId(system), to: host, toRow: row, tone };
    return {
      from: host,
      fromRow: row,
      to: systemId(system),
      arrows: reads ? (writes ? "both" : "back") : undefined,
      tone,
    };
  });
  const used = new Set([...uses.values()].map(({ system }) => system));
  for (const system of systems.filter(({ namespace }) => used.has(namespace))) {
    cards.push({
      id: systemId(system.namespace),
      look: lookOfSystem(system),
      title: system.namespace.replace(/^[\w+.-]+:\/\/(?=.)/, ""),
      subtitle: describeSystem(system),
      rows: [],
    });
  }
  return {
    cards: cards.map((card) => ({ ...card, selected: card.id === selected, focus: card.id === selected })),
    links,
  };
}
