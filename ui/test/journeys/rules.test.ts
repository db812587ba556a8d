import { expect } from "vitest";
import { ask, startServer, until } from "../support/server";
import { expectAccessible, pathOf, test, text, texts } from "../support/visitor";

const script =
  "CREATE TABLE IF NOT EXISTS SALES (ID INT PRIMARY KEY, AMOUNT INT, CHANGED TIMESTAMP) AS SELECT X, X - 2, LOCALTIMESTAMP FROM SYSTEM_RANGE(1, 4)";
const pipeline = {
  connections: { erp: { url: `jdbc:h2:mem:erp;DB_CLOSE_DELAY=-1;INIT=${script}` } },
  producers: { erp: { connection: "erp", tables: ["PUBLIC.SALES"], topic: "sales", poll: { column: "CHANGED" } } },
  rules: { cleanser: { from: "sales", to: "cleansed", steps: [{ check: "not negative", that: "amount >= 0" }] } },
};

test("the quality view lists a service's failing rules", async ({ open }) => {
  const page = await open(await pathOf("loan-rules", "/quality"));
  await texts(page.locator("tbody td")).toEqual(["fee is not negative", "3", "0", "0", "0%"]);
  await expectAccessible(page);
});

test("the workbench shows results and mistakes as steps are typed, and copies them out", async ({ open }) => {
  const { server, stop } = await startServer(undefined, pipeline);
  try {
    let id = "";
    await until("the rows to be judged", async () => {
      id = (await ask(server, "/search?q=cleanser")).results[0]?.id ?? "";
      return id !== "" && (await ask(server, `/nodes/${id}`)).counters?.["quality.rows"] >= 4;
    });
    const page = await open(`${server.url}/nodes/${id}/workbench`, {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await text(page.getByRole("row", { name: /Quarantined/ })).toContain("not negative: amount >= 0 is false");

    await page.getByLabel("Steps").fill("- filter: id = 4\n- set: {gross: amuont * 1.19}");
    await text(page.getByRole("alert")).toMatch(/Line 2 of the steps.*Did you mean AMOUNT\?/);
    await page.getByLabel("Steps").fill("- filter: id = 4\n- set: {gross: amount * 1.19}");
    await texts(page.locator("ins")).toEqual(["2.38"]);
    await expectAccessible(page);

    await page.getByRole("button", { name: "Copy YAML" }).click();
    await expect
      .poll(() => page.evaluate("navigator.clipboard.readText()"))
      .toContain("    steps:\n      - filter: id = 4\n");
  } finally {
    await stop();
  }
});
