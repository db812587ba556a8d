import type { TestProject } from "vitest/node";
import { fill } from "./library";
import { startServer } from "./server";

/** One server for all journeys. */
export default async function setup(project: TestProject) {
  const { server, stop } = await startServer();
  await fill(server).catch(async (error) => {
    await stop();
    throw error;
  });
  project.provide("server", server);
  return stop;
}
