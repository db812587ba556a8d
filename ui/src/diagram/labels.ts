import type { Link } from "./drawing";
import type { Point } from "./layout";

const room = { width: 60, height: 30 };

function tally(values: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The middles of a route's stretches that are wide enough for a label. */
function middles(points: Point[]): Point[] {
  const wide = points.flatMap((from, index) => {
    const to = points[index + 1];
    return to && Math.abs(to.x - from.x) >= room.width ? [{ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }] : [];
  });
  const [start, end] = [points[0], points.at(-1)];
  return wide.length > 0 || !start || !end ? wide : [{ x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }];
}

/**
 * Where each link's label goes: as near as it can to the end that fewer links share. A label that would cover another
 * is left out, and those of links in trouble are placed first.
 */
export function labelSpots(links: Link[], routes: Point[][]): Map<Link, Point> {
  const leaving = tally(links.map((link) => link.from));
  const arriving = tally(links.map((link) => link.to));
  const spots = new Map<Link, Point>();
  const taken: Point[] = [];
  const labelled = links
    .map((link, index) => ({ link, route: routes[index] ?? [] }))
    .filter(({ link }) => link.labels?.length);
  for (const { link, route } of labelled.sort((a, b) => Number(!a.link.tone) - Number(!b.link.tone))) {
    const nearStart = (leaving.get(link.from) ?? 0) <= (arriving.get(link.to) ?? 0);
    const spot = middles(nearStart ? route : route.toReversed()).find(({ x, y }) =>
      taken.every((other) => Math.abs(other.x - x) >= room.width || Math.abs(other.y - y) >= room.height),
    );
    if (spot) {
      spots.set(link, spot);
      taken.push(spot);
    }
  }
  return spots;
}
