import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { removeBaseline, setBaseline } from "#dist/ledger/baseline-writer.js";
import { readBaseline } from "#dist/ledger/baselines.js";
import { select } from "#dist/ledger/references.js";
import { RunWriter } from "#dist/ledger/run-writer.js";
import { readRun } from "#dist/ledger/runs.js";
import { FORMAT_1, ledgerSpace, noiseOf, simulatedRun } from "../support/ledger.js";
import { ROOT } from "../support/workspace.js";

function inProcess(space) {
  const warnings = [];
  const ledger = { dir: space.results, warn: (message) => warnings.push(message) };
  return {
    ledger,
    warnings,
    ids: (reference) => select(ledger, reference).runs.map(({ record }) => record.id),
    set: (name, reference, note = {}) => setBaseline(ledger, name, select(ledger, reference).runs, note),
  };
}

function repository({ dir }) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: dir,
      encoding: "utf8",
      stdio: "pipe",
    });
  git("init", "-b", "main");
  git("commit", "--allow-empty", "-m", "start");
  const commit = () => git("add", "-A") + git("commit", "-m", "more");
  return { git, commit };
}

test("a run answers to its id, a prefix, its last part, its folder and latest", () => {
  const space = ledgerSpace();
  const [first, second, other] = [space.add(1), space.add(2), space.add(30, {}, { scenario: "other" })];
  mkdirSync(join(space.results, "checkout", "20990101-000000-000000"));
  const { ids } = inProcess(space);
  for (const reference of [
    first.id,
    "20270101-01",
    "a00001",
    first.folder,
    join(first.folder, "run.json"),
    "latest~2",
    "checkout/latest~1",
  ]) {
    expect(ids(reference), reference).toEqual([first.id]);
  }
  expect(ids("latest,checkout/latest,a00002")).toEqual([other.id, second.id]);
  expect(() => ids("20270101")).toThrow("fits 2 runs");
  expect(() => ids("latest~3")).toThrow("only 3 runs");
  expect(() => ids("")).toThrow("empty");
});

test("latest tells apart two runs that started in one second", () => {
  const space = ledgerSpace();
  space.add(0, {}, { id: "20270101-000000-ffffff", startedAt: "2027-01-01T00:00:00.100Z" });
  const later = space.add(0, {}, { id: "20270101-000000-000000", startedAt: "2027-01-01T00:00:00.900Z" });
  expect(inProcess(space).ids("latest")).toEqual([later.id]);
});

test("a baseline keeps who, when, why and what it was before, through removal too", async () => {
  const space = ledgerSpace();
  const [first, second] = [space.add(0), space.add(1)];
  await space.cli("baseline", "set", "main", first.id, "--by", "ci", "--reason", "first");
  await space.cli("baseline", "set", "main", "main", "latest", "--reason", "wider");
  expect((await space.cli("baseline", "show", "main", "--json")).record).toMatchObject({
    runs: [first.id, second.id],
    reason: "wider",
    setAt: expect.stringMatching(/^\d{4}-/),
    previous: [{ runs: [first.id], setBy: "ci", reason: "first" }],
  });
  expect((await space.cli("baseline", "list")).stdout).toMatch(/main +checkout +2 /);
  expect((await space.cli("baseline", "rm", "main")).code).toBe(0);
  expect((await space.cli("baseline", "list", "--json")).record).toEqual([]);
  expect(await space.cli("compare", "main", "latest")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("removed"),
  });
  expect(inProcess(space).set("main", "latest").previous).toHaveLength(3);
});

test("a partial or inconclusive run, or a mix of loads, cannot become a baseline", () => {
  const space = ledgerSpace();
  const { set } = inProcess(space);
  expect(() => set("main", space.add(0, {}, { partial: true }).id)).toThrow("is partial");
  expect(() => set("main", space.add(1, {}, { verdict: "inconclusive" }).id)).toThrow("is inconclusive");
  expect(() => set("main", `${space.add(2).id},${space.add(3, { phases: ["burst"] }).id}`)).toThrow(
    "different workloads",
  );
  expect(readBaseline(space.results, "main")).toBeUndefined();
});

test("names cannot lead out of the ledger", () => {
  const space = ledgerSpace();
  space.add(0);
  const { set, ids, ledger } = inProcess(space);
  for (const name of ["../out", "a/b", "a\\b", "..", "", "/tmp/x", "latest", "20270101-000000"]) {
    expect(() => set(name, "latest"), name).toThrow("cannot name a baseline");
  }
  expect(() => removeBaseline(ledger, "../checkout", {})).toThrow("There is no baseline");
  const climber = space.write("elsewhere/run.json", JSON.stringify({ ...simulatedRun(), scenario: ".." }));
  expect(() => set("main", climber)).toThrow("plain names");

  const entry = set("main", "latest");
  expect(() => set("Main", "latest")).toThrow("share a folder");
  space.write(
    `results/_baselines/main/${entry.id}.json`,
    JSON.stringify({ ...entry, scenario: "..", runs: ["elsewhere"] }),
  );
  expect(() => ids("main")).toThrow("corrupt");
});

test("a run does not dirty git until it is kept, and then none of it is ignored", async () => {
  const space = ledgerSpace();
  space.write(".gitignore", "*.log\nlogs/\n*.jsonl\n");
  const { git, commit } = repository(space);
  commit();
  const store = async () => {
    using writer = new RunWriter(space.results, "checkout", new Date());
    writer.append([]);
    await writer.attach("logs/flume.log", "started");
    await writer.save({ record: { ...simulatedRun(), id: writer.id }, histograms: {} });
    return writer;
  };
  const [first, second] = [await store(), await store()];
  expect(git("status", "--porcelain")).toBe("");
  const { set, warnings } = inProcess(space);
  set("main", first.id);
  await space.cli("keep", second.id);
  commit();
  expect(git("status", "--porcelain", "--ignored", "results")).toBe("");
  expect(git("ls-files")).toContain(`${first.id}/logs/flume.log`);
  expect(warnings).toEqual([]);

  space.write(".gitignore", "results/\n");
  set("main", (await store()).id);
  expect(warnings).toEqual([expect.stringContaining("git still ignores")]);
});

test("two branches that set one baseline merge without conflict, and lose neither", () => {
  const space = ledgerSpace();
  const { git, commit } = repository(space);
  const { set, ids, warnings } = inProcess(space);
  const setOn = (branch, hour) => {
    git("checkout", "-B", branch, "main");
    const { runs } = set("main", space.add(hour).id);
    commit();
    return runs;
  };
  const [original, left, right] = [setOn("main", 0), setOn("left", 1), setOn("right", 2)];
  git("merge", "left", "-m", "merge");
  expect(ids("main")).toEqual(right);
  expect(warnings).toEqual([expect.stringContaining("two branches")]);
  expect(set("main", left[0]).previous.map(({ runs }) => runs)).toEqual([right, left, original]);
  expect(ids("main")).toEqual(left);
  expect(warnings).toHaveLength(1);
});

test("baselines set at the same moment are all kept", async () => {
  const space = ledgerSpace();
  const ids = [0, 1, 2, 3].map((hour) => space.add(hour).id);
  await Promise.all(ids.map((id) => space.cli("baseline", "set", "main", id)));
  const baseline = readBaseline(space.results, "main");
  expect([baseline, ...baseline.previous].flatMap(({ runs }) => runs).sort()).toEqual(ids);
});

test("a new setting holds although the last was made by a clock that ran ahead", () => {
  const space = ledgerSpace();
  const { set, ids } = inProcess(space);
  const folder = join(space.results, "_baselines/main");
  const entry = set("main", space.add(0).id);
  const id = entry.id.replace(/^\d{4}/, "2999");
  rmSync(folder, { recursive: true });
  space.write(`results/_baselines/main/${id}.json`, JSON.stringify({ ...entry, id }));
  const { runs } = set("main", space.add(1).id);
  expect(ids("main")).toEqual(runs);
  expect(runs).not.toEqual(entry.runs);
});

test("a run from elsewhere is copied in, and a baseline whose run has gone is an error", () => {
  const space = ledgerSpace();
  const { id, folder } = space.add(0);
  const artifact = join(space.dir, "artifact");
  renameSync(folder, artifact);
  const { set, ids } = inProcess(space);
  set("main", artifact);
  expect(ids("main")).toEqual([id]);
  expect(readdirSync(join(space.results, "checkout"))).toEqual([id]);
  rmSync(folder, { recursive: true });
  expect(() => ids("main")).toThrow("is missing");
});

test.each([
  ["corrupt", (text) => text.slice(0, 500)],
  ["empty", () => ""],
  ["at total.lost", (text) => text.replace('"lost": 0', '"lost": "none"')],
  ["at the top", () => "null"],
  ["newer format 2", () => '{"formatVersion": 2}'],
  ["merge-conflict markers", (text) => `<<<<<<< HEAD\r\n${text}=======\r\n>>>>>>> other\r\n`],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])("an unreadable run is named and skipped in a listing, and is an error when asked for: %s", async (cause, spoil) => {
  const space = ledgerSpace();
  const [good, bad] = [space.add(0), space.add(1)];
  const path = join(bad.folder, "run.json");
  writeFileSync(path, spoil(readFileSync(path, "utf8")));
  const listed = await space.cli("history", "--json");
  expect(listed).toMatchObject({ code: 0, record: { runs: [{ id: good.id }] } });
  expect(listed.stderr).toMatch(new RegExp(`${bad.id}.*${cause}`));
  expect(() => inProcess(space).ids("latest")).toThrow(cause);
});

test("a ledger checked out with CRLF and saved with a BOM gives the same reports", async () => {
  const space = ledgerSpace();
  space.copy(FORMAT_1);
  inProcess(space).set("main", "latest");
  const reports = () => Promise.all(["json", "hlog"].map((format) => space.cli("report", "main", "--format", format)));
  const before = await reports();
  for (const [path, text] of Object.entries(space.filesIn("results"))) {
    space.write(`results/${path}`, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  }
  expect(await reports()).toEqual(before);
  expect(before.map(({ code }) => code)).toEqual([0, 0]);
});

test("compare's exit code is its verdict, and a missing baseline is never a pass", async () => {
  const space = ledgerSpace();
  const add = (hour, level, spread = 0.02) =>
    space.add(hour, { repeats: 5, level, noise: noiseOf(spread, hour + 1) }).id;
  const base = add(0, 100);
  const exit = async (...args) => (await space.cli("compare", ...args)).code;
  expect(await exit(base, add(1, 100))).toBe(0);
  expect(await exit(base, add(2, 200))).toBe(1);
  expect(await exit(base, "latest", "--min-effect", "150%")).toBe(0);
  expect(await exit(base, "latest", "--min-effect", "0.1")).toBe(2);
  expect(await exit(base, add(3, 100, 0.6))).toBe(3);
  expect(await exit("main", "latest")).toBe(2);
  expect(await exit(base, space.add(4, { phases: ["other"] }).id)).toBe(2);
});

test("run checks its baseline and its report's path before it starts anything", async () => {
  const space = ledgerSpace();
  space.add(0);
  inProcess(space).set("main", "latest");
  for (const [flags, message] of [
    [["--baseline", "mian"], 'Did you mean "main"?'],
    [["--baseline", ""], "empty"],
    [["--baseline", "main"], "different workloads"],
    [["--out", "results"], "--out"],
    [["--gate", "max"], "needs --baseline"],
  ]) {
    expect(await space.cli("run", "quickstart", ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(existsSync(join(space.results, "quickstart"))).toBe(false);
});

test("history marks a shift with what changed there, and is not fooled by unfit runs or other machines", async () => {
  const space = ledgerSpace();
  const noise = noiseOf(0.04, 3);
  const runs = Array.from({ length: 16 }, (_, hour) =>
    space.add(hour, { noise, ...(hour >= 10 && { level: 200, config: "linger.ms = 20" }) }),
  );
  const { setup } = simulatedRun();
  for (const hour of [20, 21, 22]) {
    space.add(hour, { level: 900 }, { verdict: "inconclusive" });
    space.add(hour + 5, { level: 5 }, { setup: { ...setup, machine: { ...setup.machine, cores: 64 } } });
  }
  const { record } = await space.cli("history", "checkout", "--json");
  expect(record.runs).toHaveLength(22);
  expect(record.trends.flatMap(({ shifts }) => shifts)).toMatchObject([
    { run: runs[10].id, changed: { configs: [{ lines: ["- linger.ms = 0", "+ linger.ms = 20"] }] } },
  ]);
  expect((await space.cli("history")).stdout).toMatch(
    new RegExp(`█[^]*shifted at ${runs[10].id}[^]*\\+ linger.ms = 20`),
  );
});

test("slow drift from the baseline shows though no step does", async () => {
  const space = ledgerSpace();
  const noise = noiseOf(0.01, 5);
  const runs = Array.from({ length: 40 }, (_, hour) =>
    space.add(hour, { noise, level: 100 * 1.01 ** hour, repeats: 3 }),
  );
  inProcess(space).set("main", runs[0].id);
  const [trend] = (await space.cli("history", "--json")).record.trends;
  expect(trend.shifts).toEqual([]);
  expect(trend.drifts).toMatchObject([
    { from: "main", figures: [{ verdict: "regression" }, { verdict: "regression" }] },
  ]);
});

test("history filters", async () => {
  const space = ledgerSpace();
  const [a, b, c] = [
    space.add(0, {}, { labels: { branch: "main", query: "a=b" } }),
    space.add(47, {}, { labels: { branch: "fix" }, verdict: "fail" }),
    space.add(48),
  ].map(({ id }) => id);
  for (const [flags, expected] of [
    ["--label branch", [a, b]],
    ["--label branch=main --label query=a=b", [a]],
    ["--verdict fail", [b]],
    ["--since 2027-01-02 --until 2027-01-02", [b]],
    ["--last 2 --pipeline FLUME", [b, c]],
    ["--pipeline vector", []],
  ]) {
    const { record } = await space.cli("history", "--json", ...flags.split(" "));
    expect(
      record.runs.map(({ id }) => id),
      flags,
    ).toEqual(expected);
  }
  for (const wrong of ["chekout", "--since 01/02/2027", "--since 2027-02-30", "--phase none", "--metric p98"]) {
    expect((await space.cli("history", ...wrong.split(" "))).code, wrong).toBe(2);
  }
});

test("a run stored in format 1 still opens, with its figures", () => {
  const { record } = readRun(join(FORMAT_1, "flume-gate/20270104-210232-b7c3c2"));
  expect(record).toMatchObject({
    formatVersion: 1,
    total: { delivered: 50_000, latencyMs: { p99: expect.closeTo(4.41, 2) } },
  });
});

test("with no Java, a copy of the bundled results lists, compares and exports", async () => {
  const space = ledgerSpace();
  // Only what is committed: a developer's own runs lie in the same folder.
  const bundled = { dir: join(ROOT, "results"), warn: expect.unreachable };
  cpSync(join(bundled.dir, "_baselines"), join(space.results, "_baselines"), { recursive: true });
  for (const name of ["reference-flume", "reference-linger-20"]) {
    for (const { folder, record } of select(bundled, name).runs) {
      cpSync(folder, join(space.results, record.scenario, record.id), { recursive: true });
    }
  }
  expect((await space.cli("baseline", "list")).stdout).toContain("reference-flume");
  const compared = await space.cli("compare", "reference-flume", "reference-linger-20");
  expect(compared).toMatchObject({ code: 1, stdout: expect.stringMatching(/\+ \S+kafka\.producer\.linger\.ms = 20/) });
  const files = ["a.txt", "a.csv", "a.json", "a.md", "a.xml", "a.hlog"];
  for (const subject of [[], ["--history", "flume-gate"], ["--compare", "reference-flume", "reference-linger-20"]]) {
    expect((await space.cli("report", ...subject, ...files.flatMap((file) => ["--out", `out/${file}`]))).code).toBe(0);
    const written = Object.values(space.filesIn("out"));
    expect(written.filter((text) => /flume-gate|HISTF/.test(text))).toHaveLength(files.length);
    rmSync(join(space.dir, "out"), { recursive: true });
  }
});

test("a scenario is found in a folder whose name differs in case", async () => {
  const space = ledgerSpace();
  const { id } = space.add(1, {});
  expect((await space.cli("history", "Checkout", "--json")).record.runs).toMatchObject([{ id }]);
});
