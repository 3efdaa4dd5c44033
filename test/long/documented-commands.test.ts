// Every `tailmark` command in the README, the docs and --help, as a shell reads it.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import getPort from "get-port";
import { marked } from "marked";
import { expect, test } from "vitest";
import { setBaseline } from "#dist/ledger/baseline-writer.js";
import { select } from "#dist/ledger/references.js";
import { findJava } from "#dist/stack/java.js";
import { sharedKafka } from "../support/kafka.js";
import { FORMAT_1, ledgerSpace } from "../support/ledger.js";
import { CLI, ROOT } from "../support/workspace.js";

/** Up to a comment, a closing quote that it did not open, or the end of the line. */
const COMMAND = /\btailmark [a-z]+(?: +(?:'[^'\n]*'|[^\s#']+))*/g;

function commandsIn(page) {
  const commands = [];
  void marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), "utf8")), ({ type, text }) => {
    // In running text, a command's bare name or a word in capitals is a mention and not an example.
    const isExample = type === "code" || (type === "codespan" && /^tailmark \S+ (?![A-Z])/.test(text));
    if (isExample) commands.push(...(text.replace(/(^|\s)#.*/g, "").match(/(?<=^\s*|[$:;] )tailmark .*/gm) ?? []));
  });
  return commands.flatMap((line) => line.match(COMMAND));
}

/** The help of a command, and of each under it. */
function helpsOf(...words) {
  const text = execFileSync(process.execPath, [CLI, ...words, "--help"], { encoding: "utf8" });
  const names = (/^Commands:\n(.*?)\n\n/ms.exec(text)?.[1] ?? "").match(/(?<=^ {2})(?!help)[a-z]+/gm) ?? [];
  const examples = /^Examples?:\n(.*?)(\n\n|$(?!\n.))/ms.exec(text)?.[1].match(COMMAND) ?? [];
  return [{ name: words.join(" "), examples }, ...names.flatMap((name) => helpsOf(...words, name))];
}

const helps = helpsOf();
const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const commands = new Set([...pages.flatMap(commandsIn), ...helps.flatMap(({ examples }) => examples)]);
// It needs the compose file's stack, and the container tests run it there.
commands.delete("tailmark run compose");

test("every --help has examples, and the docs have their commands", () => {
  expect(helps.length).toBeGreaterThan(15);
  expect(helps.filter(({ examples }) => examples.length === 0)).toEqual([]);
  expect(commands).toContain("tailmark run standard --set 'thresholds=[p99 < 20ms]'");
});

const [REAL_ID] = readdirSync(join(FORMAT_1, "flume-gate"));
const REAL_RUN = join(FORMAT_1, "flume-gate", REAL_ID);
const FLUME_CONF = readFileSync(join(ROOT, "scenarios/presets/flume/agent.conf"), "utf8")
  .replace("{{logDir}}/{{logRegex}}", "/var/log/checkout/.*log")
  .replace("{{brokers}}", "kafka-1:9092")
  .replace("{{topic}}", "checkout-logs")
  .replace("{{workDir}}", "/var/lib/flume")
  .replace(/{{\w+}}/g, "1");

/** The files, runs and baselines that the examples speak of. */
async function furnish(space, command) {
  const gate = readFileSync(join(ROOT, "scenarios/flume-gate.yaml"), "utf8");
  const kafka = async () => `${gate}kafka: ${JSON.stringify(await sharedKafka())}\n`;
  space.write("flume.conf", FLUME_CONF);
  for (const name of command.startsWith("tailmark init") ? [] : (command.match(/[\w/.]+\.yaml/g) ?? [])) {
    space.write(name, /staging|fleet/.test(name) ? await kafka() : gate);
  }
  const ledger = { dir: space.results, warn() {} };
  const real = JSON.parse(readFileSync(join(REAL_RUN, "run.json"), "utf8"));
  for (const [hour, name] of ["main", "jdk-11", "jdk-21", "jdk-25", "capacity-main", ""].entries()) {
    const [id, startedAt] = [`20270201-0${hour}0000-abcde${hour}`, `2027-02-01T0${hour}:00:00.000Z`];
    cpSync(REAL_RUN, join(space.results, "checkout-logs", id), { recursive: true });
    const record = { ...real, id, startedAt, scenario: "checkout-logs", labels: { branch: "main" } };
    space.write(
      `results/checkout-logs/${id}/run.json`,
      JSON.stringify(record).replaceAll('"steady"', /burst/.test(command) ? '"burst"' : "$&"),
    );
    if (name && command.split(" ").includes(name)) setBaseline(ledger, name, select(ledger, id).runs, { by: "test" });
  }
  if (command.includes("reference-")) space.copy(join(ROOT, "results"));
  if (command.includes("downloads/")) cpSync(REAL_RUN, join(space.dir, command.split(" ").at(-1)), { recursive: true });
}

/** Its input has been read and accepted by now. A whole one takes minutes or hours, which the other suites spend. */
const UNDER_WAY = /Starting Kafka|About to send|Waiting for/;

test.each([...commands])("%s", async (documented) => {
  const [jdk, port] = [dirname(dirname((await findJava()).program)), await getPort()];
  const command = documented
    .replace(/\$JDK_\d+|\/opt\/jdk-\d+/g, jdk)
    .replace(/\S+:7117|9464/, `127.0.0.1:${port}`)
    .replace(/\/etc\/flume\/conf\/|\.\.\//, "");
  const space = ledgerSpace();
  await furnish(space, command);
  const shell = ["sh", "-c", `exec "$0" "$1" ${command.slice("tailmark ".length)}`];
  const run = space.start([], { TAILMARK_TOKEN: "a token that is long enough" }, shell);
  await run.untilSaid(UNDER_WAY);
  const isUnderWay = run.child.kill("SIGINT");
  const { code, stderr } = await run.done;
  // A comparison exits with its verdict.
  expect(isUnderWay ? [130] : command.startsWith("tailmark compare") ? [0, 1, 3] : [0], stderr).toContain(code);
});
