import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { card, pathOf, test, text, texts, titles } from "../support/visitor";

test("search finds hosts, owners and tags, and says when it finds nothing", async ({ open }) => {
  const page = await open("/");
  await page.getByRole("button", { name: "Search" }).click();
  for (const [typed, found] of [
    ["ETL2", /archive-loader.*host etl2/],
    ["billing", /fines-app.*owner team:billing/],
    ["pii", /loans.*tag pii/],
    ["zebra", /No name, column, host, owner or tag contains “zebra”/],
  ] as const) {
    await page.getByRole("combobox").fill(typed);
    await text(page.getByRole("dialog")).toMatch(found);
  }
  await page.keyboard.press("Escape");
  await texts(page.getByRole("dialog")).toEqual([]);
});

test("impact is judged, sorted, filtered and exported", async ({ open }) => {
  const page = await open(await pathOf("loans", "/impact"));
  await page.getByLabel("Column", { exact: true }).selectOption("branch");
  await page.getByLabel("Change").selectOption("drop");
  await text(page.getByRole("row", { name: /^loan-rules/ })).toContain("Breaks");
  await page.getByRole("button", { name: "Name" }).click();
  await page.getByRole("button", { name: "Name" }).click();
  await page.getByLabel("Filter by name or owner").fill("team:");
  await page.reload();
  await texts(page.locator("tbody .node-link")).toEqual(["fines-app", "archive-loader"]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export CSV" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/loan-rules.*breaks/);
});

test("one of 5,000 readers is found in the impact table", async ({ open }) => {
  const page = await open(await pathOf("hub", "/impact"));
  await text(page.locator(".stats")).toContain("Services5,000Datasets5,000");
  await page.getByLabel("Filter by name or owner").fill("reader-4321");
  await page.getByRole("link", { name: "reader-4321" }).click();
  await titles(page).toEqual(["hub", "hub-writer", "leaf-4321", "reader-4321"]);
});

test("a schema change on the first page opens both versions side by side", async ({ open }) => {
  const page = await open("/");
  await page.getByRole("region", { name: "Schema changes" }).getByRole("link", { name: "archive.loans" }).click();
  await texts(page.getByRole("row", { name: "fee" }).getByRole("cell")).toEqual([
    "fee",
    "numeric(4,2)",
    "fee",
    "numeric(6,2)",
    "Retyped",
  ]);
});

test("the landscape shows what runs where, and what a host's failure would reach", async ({ open }) => {
  const page = await open("/landscape");
  await titles(page).toEqual(["apps1", "archive.test:3306", "broker.test:9092", "etl1", "etl2", "pg.test:5432"]);
  await text(card(page, "apps1")).toMatch(/Down.*fines-app/);
  await page.getByLabel("Filter by host").fill("archive-loader");
  await titles(page).toEqual(["archive.test:3306", "broker.test:9092", "etl2"]);
  await page.getByRole("button", { name: /^etl2/ }).click();
  await page.getByRole("link", { name: "If this host fails" }).click();
  await texts(page.locator("tbody .node-link")).toEqual(expect.arrayContaining(["archive.members", "monthly-report"]));
});

test("history colours the edges that came and went, and the time control goes back", async ({ open }) => {
  const page = await open(await pathOf("monthly-report", "/history"));
  await text(page.getByRole("complementary")).toMatch(/Edge removed.*archive\.members/);
  const coloured = (tone: string) => expect.poll(() => page.locator(`.links [data-tone=${tone}]`).count());
  await coloured("good").toBe(1);
  await coloured("bad").toBe(1);
  await page.getByRole("slider", { name: "End of the period" }).press("ArrowLeft");
  await page.reload();
  await text(card(page, "monthly-report")).toContain("Added");
  await titles(page).not.toContain("archive.loans");
  await coloured("bad").toBe(0);
});

test("the history of an estate too large to draw shows the edges that changed", async ({ open }) => {
  await titles(await open("/history")).toEqual(["archive.loans", "archive.members", "monthly-report"]);
});
