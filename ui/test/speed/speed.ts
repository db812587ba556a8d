import type { Browser, Page } from "playwright-core";
import type { Graph, Overview } from "../../src/api/types";
import { launch } from "../support/chromium";
import { ask } from "../support/server";

// Times the UI of a running server. docs/ui.md has the method.

const url = process.argv[2];
if (!url) {
  console.error("Usage: npm run speed -- http://localhost:8080");
  process.exit(2);
}
const server = { url: new URL(url).origin };
const viewport = { width: 1440, height: 900 };
const drawn = ".diagram[aria-busy=false] .card";

function quantile(values: number[], share: number): string {
  return (values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN).toFixed(0);
}

/** Milliseconds from the next Enter to the end of the frame that first paints the graph. */
function untilPainted(page: Page): Promise<number> {
  return page.evaluate(async (selector) => {
    const enter = await new Promise<number>((resolve) =>
      addEventListener("keydown", (event) => event.key === "Enter" && resolve(event.timeStamp), true),
    );
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - enter;
  }, drawn);
}

async function timeSearches(browser: Browser, names: string[]) {
  const times: number[] = [];
  const sizes: number[] = [];
  for (const name of names) {
    // A page of its own has an empty cache and a cold layout worker.
    const page = await browser.newPage({ viewport });
    await page.goto(server.url);
    await page.locator(".stats").waitFor();
    await page.keyboard.press("/");
    const painted = untilPainted(page);
    await page.getByRole("combobox").fill(name);
    await page.keyboard.press("Enter");
    times.push(await painted);
    sizes.push(await page.locator(".card").count());
    await page.close();
  }
  console.log(
    `Search to graph, ${names.length} nodes, graphs of ${Math.min(...sizes)} to ${Math.max(...sizes)} cards:`,
    `median ${quantile(times, 0.5)} ms, worst ${quantile(times, 1)} ms`,
  );
}

async function timePanning(browser: Browser, pipeline: string) {
  const page = await browser.newPage({ viewport });
  const started = performance.now();
  await page.goto(`${server.url}/pipeline?${new URLSearchParams({ name: pipeline })}`);
  await page.locator(drawn).first().waitFor();
  const cards = await page.locator(".card").count();
  console.log(`Loading a pipeline of ${cards} cards: ${(performance.now() - started).toFixed(0)} ms`);
  for (const zoom of ["as opened", "all on screen"]) {
    if (zoom === "all on screen") await page.getByRole("button", { name: "Show everything" }).click();
    await page.mouse.move(20, 450);
    const before = await page.locator(".react-flow__viewport").getAttribute("style");
    await page.mouse.down();
    let done = false;
    const frames = page
      .evaluate(async () => {
        const stamps: number[] = [];
        while ((stamps.at(-1) ?? 0) - (stamps[0] ?? 0) < 5000) stamps.push(await new Promise(requestAnimationFrame));
        return stamps.slice(1).map((stamp, index) => stamp - (stamps[index] ?? 0));
      })
      .finally(() => {
        done = true;
      });
    for (let step = 0; !done; step++)
      await page.mouse.move(170 - 150 * Math.cos(step / 20), 450 + 25 * Math.sin(step / 20));
    await page.mouse.up();
    if (before === (await page.locator(".react-flow__viewport").getAttribute("style")))
      throw new Error("The drag did not pan.");
    const gaps = await frames;
    console.log(
      `Panning, ${zoom}: ${(gaps.length / 5).toFixed(0)} frames/s,`,
      `95th percentile ${quantile(gaps, 0.95)} ms, worst ${quantile(gaps, 1)} ms`,
    );
  }
}

const { counts, pipelines }: Overview = await ask(server, "/overview");
console.log(`${counts.tables + counts.topics + counts.datasets} datasets, ${counts.services} services`);
const names: string[] = [];
for (let sample = 0; sample < 20; sample++) {
  const pipeline = pipelines[(sample * 37) % pipelines.length]?.name ?? "";
  const { nodes }: Graph = await ask(server, `/graph?${new URLSearchParams({ pipeline })}`);
  names.push(nodes[(sample * 101) % nodes.length]?.name ?? "");
}
const largest = pipelines.toSorted((a, b) => b.serviceCount - a.serviceCount)[0]?.name ?? "";
const browser = await launch();
try {
  await timeSearches(browser, names);
  await timePanning(browser, largest);
} finally {
  await browser.close();
}
