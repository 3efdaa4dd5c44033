/** `npm run bench` runs every benchmark, and `npm run bench -- reading writing` those named. Run nothing beside it. */
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { renderTerminal } from "#dist/report/terminal.js";
import type { Benchmark } from "./support/row.js";

const all = readdirSync(new URL("cases", import.meta.url)).map((file) => file.replace(/\.js$/, ""));
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${all.join(", ")}.`);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
for (const name of names) {
  const benchmark: Benchmark = (await import(`./cases/${name}.js`)).default;
  const results = await benchmark();
  const rows = results.map(({ what, measured, target }) => [
    what,
    measured,
    target?.text ?? "",
    target ? (target.isMet ? "met" : "MISSED") : "",
  ]);
  const columns = [name, "measured", "target", ""];
  console.log(renderTerminal([{ kind: "table", columns, textColumns: 4, rows }], { columns: 160, colour: false }));
  if (results.some(({ target }) => target && !target.isMet)) process.exitCode = 1;
}
