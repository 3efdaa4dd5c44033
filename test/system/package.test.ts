import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { ROOT, workspace } from "../support/workspace.js";

test("the packed tarball runs a bundled scenario outside the checkout", async () => {
  const { dir, write } = workspace();
  const run = (program, ...args) => execFileSync(program, args, { cwd: dir, encoding: "utf8", stdio: "pipe" });
  write("package.json", "{}");
  const [{ filename }] = Object.values(JSON.parse(run("npm", "pack", ROOT, "--json", "--ignore-scripts")));
  run("npm", "install", "--prefer-offline", "--ignore-scripts", join(dir, filename));
  const overrides = [
    `kafka=${JSON.stringify(await sharedKafka())}`,
    "load.phases=[{ name: burst, rate: 200, duration: 5s }]",
  ];
  const args = ["run", "quickstart", "--json", ...overrides.flatMap((each) => ["--set", each])];
  expect(JSON.parse(run(join(dir, "node_modules/.bin/tailmark"), ...args)).total.delivered).toBe(1000);
});
