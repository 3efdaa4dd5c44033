import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/workspace.js";

/** As in docs/architecture.md. A folder imports only from those after it. */
const LAYERS = (
  "api cli experiment fleet run host reader load measure stack probes ledger report analysis scenario kafka flume thread " +
  "record marker clock failure"
).split(" ");

const KNOWS_ONLY = { analysis: ["record", "failure"], report: ["analysis", "record", "failure"] };

test("a folder imports only from those below it", () => {
  const files = readdirSync(join(ROOT, "src"), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const imports = files.flatMap((file) => {
    const text = readFileSync(join(ROOT, "src", file), "utf8");
    const targets = Array.from(
      text.matchAll(/"(\.\.\/[^"]+\.js)"/g),
      ([, path]) => join(file, "..", path).split("/")[0],
    );
    return targets.map((to) => ({ file, from: file.split("/")[0], to }));
  });
  const mayImport = ({ from, to }) =>
    from === to || (LAYERS.includes(from) && (KNOWS_ONLY[from] ?? LAYERS.slice(LAYERS.indexOf(from))).includes(to));
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter((each) => !mayImport(each))).toEqual([]);
});
