import { expect } from "vitest";
import { run, topic } from "../support/events";
import { ingest, startServer } from "../support/server";
import { expectAccessible, expectAccessibleEverywhere, pathOf, test, text, titles } from "../support/visitor";

test("an empty server shows how to connect, fills by itself, and is missed when it goes", async ({
  open,
  onTestFinished,
}) => {
  const { server, stop } = await startServer();
  onTestFinished(stop);
  const page = await open(server.url);
  await text(page.getByRole("main")).toContain("io.headwater.metadata.LineageReporter");
  await expectAccessible(page);

  await ingest(server, [run("first", "copy", [topic("in")], [topic("out")])]);
  await page.getByRole("link", { name: /^first/ }).click();
  await titles(page).toEqual(["copy", "in", "out"]);

  await stop();
  await text(page.getByRole("alert")).toContain("The server does not answer");
  await titles(page).toEqual(["copy", "in", "out"]);
  await page.getByRole("link", { name: "Landscape" }).click();
  await text(page.getByRole("main")).toContain("Cannot reach the server");
  await expectAccessible(page);
});

test("an address that leads nowhere says so", async ({ open }) => {
  await text((await open("/nowhere")).getByRole("main")).toContain("There is no such page");
  await text((await open("/nodes/0000")).getByRole("main")).toContain("Not found");
});

test("an old link to a column or neighbour that has gone still shows the graph", async ({ open }) => {
  const page = await open(await pathOf("fines", "?column=gone&more=upstream.20.0000&more=nonsense&open=0000"));
  await titles(page).toContain("fines-app");
  await text(page.getByRole("complementary")).toMatch(/Path.*gone/);
});

test("the chosen theme outlasts a reload", async ({ open }) => {
  const page = await open("/", { colorScheme: "dark" });
  await page.getByRole("button", { name: "Switch theme" }).click();
  await page.reload();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(251, 251, 252)");
});

const views: [name: string, node: string | undefined, rest: string][] = [
  ["overview", undefined, "/"],
  ["pipeline", undefined, "/pipeline?name=library"],
  ["service", "archive-loader", ""],
  ["column path", "loans", "?column=branch"],
  ["impact", "loans", "/impact?column=branch&change=drop"],
  ["schema", "archive.loans", "/schema"],
  ["topology", "fines-app", "/topology?text=true"],
  ["landscape", undefined, "/landscape?select=host:etl1"],
  ["history", "monthly-report", "/history"],
];

test.for(views)("the %s view passes axe in both themes, and fits a phone", async ([, node, rest], { open }) => {
  await expectAccessibleEverywhere(await open(node ? await pathOf(node, rest) : rest));
});

test("the search dialog passes axe", async ({ open }) => {
  const page = await open("/");
  await page.keyboard.press("/");
  await page.getByRole("listbox").waitFor();
  await expectAccessible(page);
});
