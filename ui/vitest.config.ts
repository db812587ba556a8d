import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    maxWorkers: 1,
    isolate: false,
    projects: [
      { extends: true, test: { name: "unit", include: ["test/unit/*.test.ts"], testTimeout: 30_000 } },
      {
        extends: true,
        test: {
          name: "journeys",
          include: ["test/journeys/*.test.ts"],
          globalSetup: "test/support/setup.ts",
          testTimeout: 180_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
});
