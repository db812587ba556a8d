import axe from "axe-core";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { test as base, expect, inject } from "vitest";
import { launch } from "./chromium";
import { ask, type Server } from "./server";

export const server: Server = inject("server");

type Open = (path: string, options?: BrowserContextOptions) => Promise<Page>;

/** A test that opens pages. It fails if one throws, breaks its security policy or asks another host for anything. */
export const test = base.extend<{ browser: Browser; open: Open }>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await launch();
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  open: async ({ browser }, use) => {
    const faults: string[] = [];
    await use(async (path, options) => {
      const url = new URL(path, server.url);
      const page = await browser.newPage({
        viewport: { width: 1440, height: 900 },
        reducedMotion: "reduce",
        ...options,
      });
      page.on("pageerror", (error) => faults.push(String(error)));
      page.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
      page.on("request", (request) => new URL(request.url()).origin === url.origin || faults.push(request.url()));
      await page.goto(url.href);
      await settled(page);
      return page;
    });
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

/** Waits until nothing is being fetched for the first time, or laid out. */
export async function settled(page: Page): Promise<void> {
  await page.locator("main:has(> :not(title)):not(:has(.loading, [aria-busy=true]))").waitFor();
}

export async function pathOf(name: string, rest = ""): Promise<string> {
  const { results } = await ask(server, `/search?q=${encodeURIComponent(name)}`);
  expect(results[0].name).toBe(name);
  return `/nodes/${results[0].id}${rest}`;
}

export function card(page: Page, title: string): Locator {
  return page.locator(".card", { has: page.getByTitle(title, { exact: true }).and(page.locator(".card-head")) });
}

export const texts = (locator: Locator) => expect.poll(() => locator.allTextContents());
export const text = (locator: Locator) => expect.poll(() => locator.textContent());

export function titles(page: Page) {
  return expect.poll(async () => (await page.locator(".card strong").allTextContents()).sort());
}

export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
  ).toEqual([]);
}

/** In both themes, and on a phone, whose width it has to fit. */
export async function expectAccessibleEverywhere(page: Page): Promise<void> {
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
}
