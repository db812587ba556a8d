import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Starts the browser that `CHROMIUM` names, or else `chromium` on the PATH. */
export function launch() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("Cannot find chromium. Put it on the PATH, or set CHROMIUM to the program.");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}
