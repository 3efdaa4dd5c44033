import { defineConfig } from "vitest/config";

/** One file at a time, and after the others: a busy machine makes a run inconclusive, as it should. */
const againstRealThings = (name: string, groupOrder: number) => ({
  extends: true as const,
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    globalSetup: "test/support/shared-broker.ts",
    fileParallelism: false,
    sequence: { groupOrder },
    // CI runs two suites at once, and a starved machine can make a sound run inconclusive.
    retry: 1,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});

// The tests' JVMs live for seconds, in which the optimising compiler would only take the cores. Benchmarks keep it.
process.env._JAVA_OPTIONS = "-XX:TieredStopAtLevel=1";

const unit = {
  extends: true as const,
  test: { name: "unit", include: ["test/unit/**/*.test.ts"], setupFiles: "test/seed.ts", testTimeout: 60_000 },
};

export default defineConfig(({ mode }) => ({
  test: {
    reporters: ["default", "./test/support/retry-reporter.ts"],
    projects:
      mode === "slow" ? ["long", "system", "containers"].map(againstRealThings) : [unit, againstRealThings("real", 1)],
  },
}));
