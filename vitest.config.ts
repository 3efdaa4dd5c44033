import { defineConfig } from "vitest/config";

export default defineConfig({
  // Node 20 has no `await using`.
  oxc: { target: "node20" },
  test: {
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["test/unit/**/*.test.ts"], setupFiles: "test/seed.ts", testTimeout: 60_000 },
      },
      {
        extends: true,
        test: {
          name: "real",
          include: ["test/real/**/*.test.ts"],
          globalSetup: "test/real/shared-broker.ts",
          // One at a time, and after the others: a busy machine makes a run inconclusive, as it should.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
