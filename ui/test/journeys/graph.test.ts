import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { heartbeat } from "../support/events";
import { oddColumn, oddName, ruleCounters, rules } from "../support/library";
import { beat } from "../support/server";
import { card, pathOf, server, settled, test, text, texts, titles } from "../support/visitor";

async function saved(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return readFileSync(await download.path());
}

test("one click from the first page shows which service is behind, what it feeds and where it runs", async ({
  open,
}) => {
  const page = await open("/");
  const attention = page.getByRole("region", { name: "Needs attention" }).getByRole("listitem");
  await text(attention.filter({ hasText: "fines-app" })).toContain("Down");
  await attention.filter({ hasText: "Lagging" }).click();
  const details = page.getByRole("complementary", { name: "Details" });
  await text(details).toMatch(/archive-loader.*The archive refused a connection.*5 min.*etl2.*1\.4\.2.*team:archive/);
  await titles(page).toEqual(expect.arrayContaining(["archive.loans", "archive.members", "monthly-report"]));
});

test("a graph reaches two services deep from left to right, and a button brings in what lies beyond", async ({
  open,
}) => {
  const page = await open(await pathOf("archive.loans"));
  const chain = [
    "loans",
    "loan-rules",
    "loans_clean",
    "archive-loader",
    "archive.loans",
    "monthly-report",
    "monthly/loans",
  ];
  await texts(page.locator(".card strong")).toEqual(chain);
  await page.getByRole("button", { name: "+1 upstream of loans", exact: true }).click();
  const longer = ["library.public.loans", "library-producer", ...chain];
  await texts(page.locator(".card strong")).toEqual(longer);
  await expect.poll(async () => (await card(page, "library.public.loans").boundingBox())?.x).toBeGreaterThan(0);
  await page.reload();
  await texts(page.locator(".card strong")).toEqual(longer);
});

test("a click on a column lights its path from end to end, with expressions and inferred edges", async ({ open }) => {
  const page = await open(await pathOf("loans"));
  await page.getByRole("button", { name: "4 columns of loans", exact: true }).click();
  await texts(card(page, "loans").locator(".row")).toEqual([
    "idbigint",
    "branchvarchar(8)",
    "emailpiivarchar(80)",
    "feenumeric(6,2)",
  ]);
  await card(page, "loans").getByRole("button", { name: "branch" }).click();
  for (const reloaded of [false, true]) {
    if (reloaded) await page.reload();
    for (const title of ["library.public.loans", "loans_clean", "archive.loans"]) {
      await texts(card(page, title).locator("[data-lit]")).toEqual(["branchvarchar(8)"]);
    }
    await texts(card(page, "loan-rules").locator("[data-lit]")).toEqual(["upper(trim(branch))"]);
    await text(card(page, "fines-app")).toContain("same name");
    expect(await page.locator(".links [data-line=dashed]").count()).toBe(2);
    await text(page.getByRole("complementary", { name: "Column path" })).toMatch(
      /upper\(trim\(branch\)\).*fines-appInferred/,
    );
  }
  await page.getByRole("button", { name: "Stop following branch" }).click();
  await texts(page.locator("[data-lit]")).toEqual([]);
});

test("new rates appear on the edges while every card stays where it is", async ({ open }) => {
  const page = await open(await pathOf("loan-rules"));
  await page.getByRole("button", { name: "Zoom out" }).click();
  const places = () =>
    page.locator(".card").evaluateAll((cards) => cards.map((each) => each.getBoundingClientRect().toJSON()));
  const before = await places();
  await beat(server, [heartbeat(rules, { rowsPerSecond: 4200, lagMillis: 2000, counters: ruleCounters })]);
  await texts(page.locator(".link-label text")).toEqual(expect.arrayContaining(["4.2K/s", "lag 2 s"]));
  expect(await places()).toEqual(before);
});

test("a topic with 5,000 readers shows a few, and a reader's graph leaves out its siblings", async ({ open }) => {
  const page = await open(await pathOf("hub"));
  await titles(page).toHaveLength(2 + 2 * 8);
  await page.getByRole("button", { name: "+4,992 downstream of hub" }).click();
  await titles(page).toHaveLength(2 + 2 * 28);
  await text(card(page, "hub").locator(".card-more")).toBe("+4,972");
  await page.goto(`${server.url}/pipeline?name=crowd`);
  await titles(page).toHaveLength(2 + 2 * 8);
  await text(card(page, "hub").locator(".card-more")).toBe("+4,992");
  await page.goto(server.url + (await pathOf("leaf-1")));
  await titles(page).toEqual(["hub", "hub-writer", "leaf-1", "reader-1"]);
});

test("a double click centres on a card, even one that the details come to cover", async ({ open }) => {
  const page = await open("/pipeline?name=library");
  await card(page, "archive.members").dblclick({ delay: 100 });
  await text(page.getByRole("heading", { level: 1 })).toBe("archive.members");
  await page.goBack();
  await text(page.getByRole("heading", { level: 1 })).toBe("library");
});

test("cycles are drawn with each node once and every edge", async ({ open }) => {
  const page = await open(await pathOf("ping"));
  await titles(page).toEqual(["bounce", "ping", "pong", "return", "serve"]);
  expect(await page.locator(".links .link").count()).toBe(6);
  expect(await page.locator(".card-more").count()).toBe(0);
});

test("a Streams app opens into its topology, with internal topics only when asked for", async ({ open }) => {
  const page = await open(await pathOf("fines-app"));
  await titles(page).not.toContain("fines-app-totals-repartition");
  await page.getByLabel("Internal topics").check();
  await titles(page).toContain("fines-app-totals-repartition");
  await page.getByRole("link", { name: "Open topology" }).click();
  await texts(page.locator(".card strong")).toEqual([
    "loans_clean",
    "read-loans",
    "by-branch",
    "read-by-branch",
    "add-up",
    "write-fines",
    "fines",
  ]);
  await text(card(page, "add-up")).toContain("totals");
  await page.getByLabel("Internal topics").check();
  await titles(page).toContainEqual(expect.stringMatching(/totals-repartition$/));
});

test("names stay text in cards, addresses and saved pictures", async ({ open }) => {
  const page = await open("/");
  await page.keyboard.press("/");
  await page.keyboard.type(oddColumn);
  await page.keyboard.press("Enter");
  await page.waitForURL(/column=/);
  await page.reload();
  await texts(card(page, oddName).locator("[data-lit] > span")).toEqual([oddColumn, "<i>text</i>"]);
  expect(await page.title()).toBe(`${oddName} · Headwater`);
  expect(await page.locator("main img").count()).toBe(0);
  const svg = String(await saved(page, "Save as SVG"));
  const words = await page.evaluate(
    (xml) => new DOMParser().parseFromString(xml, "image/svg+xml").documentElement.textContent,
    svg,
  );
  expect(words).toContain(oddColumn);
  await card(page, `job ${oddName}`).click();
  await page.getByRole("complementary").getByRole("link", { name: oddName }).click();
  await text(page.locator(".heading")).toBe(`${oddName}Pipeline`);
  await titles(page).toEqual([oddName, `job ${oddName}`, "plain"]);
});

test("a pipeline is saved as an SVG of plain shapes, and as a PNG of twice its size", async ({ open }) => {
  const page = await open("/pipeline?name=library");
  const svg = String(await saved(page, "Save as SVG"));
  for (const title of await page.locator(".card strong").allTextContents()) expect(svg).toContain(`>${title}</text>`);
  expect(svg).not.toMatch(/foreignObject|var\(/);
  const png = await saved(page, "Save as PNG");
  expect([png.toString("ascii", 1, 4), png.readUInt32BE(16)]).toEqual([
    "PNG",
    2 * Number(svg.match(/ width="(\d+)"/)?.[1]),
  ]);
});

test("the keyboard alone finds a node, reaches a card off the screen and opens it", async ({ open }) => {
  const page = await open("/landscape", { viewport: { width: 900, height: 700 } });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("archive.");
  await texts(page.getByRole("option").locator("strong")).toEqual(["archive.loans", "archive.members"]);
  for (const key of ["ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await card(page, "monthly-report").waitFor();
  await settled(page);
  const left = async () => (await card(page, "loans").boundingBox())?.x ?? Number.NaN;
  expect(await left()).toBeLessThan(0);
  await page.getByRole("navigation", { name: "Views" }).getByRole("link").last().focus();
  await page.keyboard.press("Tab");
  await expect.poll(left).toBeGreaterThanOrEqual(0);
  const revealed = await left();
  await page.keyboard.press("ArrowLeft");
  await expect.poll(left).toBeGreaterThan(revealed);
  await page.keyboard.press("Enter");
  await text(page.getByRole("complementary").getByRole("heading", { level: 2 })).toBe("loans");
});
