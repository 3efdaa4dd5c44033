import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { endpointProbe } from "#dist/probes/endpoint.js";
import { GcLines } from "#dist/probes/gc-lines.js";
import { GcLog } from "#dist/probes/gc-log.js";
import { EndHistory } from "#dist/probes/group-lag.js";
import { machineProbe } from "#dist/probes/machine.js";
import { levelsOf, Poller } from "#dist/probes/poller.js";
import { ProcessTree } from "#dist/probes/process-tree.js";
import { telling } from "#dist/probes/stacks.js";
import { ProbeLog } from "#dist/run/probe-log.js";
import { planWith, refusalOf } from "../support/plans.js";
import { workspace } from "../support/workspace.js";

const MIB = 2 ** 20;
const eventsIn = (text) => {
  const lines = new GcLines();
  return text.split("\n").flatMap((line) => lines.take(line) ?? []);
};

test.each([
  ["17, G1", "[0.255s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 15M->2M(32M) 2.985ms", [2.985], 0, 2],
  [
    "17, a comma for a point",
    "[0,627s][info][gc] GC(5) Pause Full (System.gc()) 5M->3M(14M) 12,865ms\r",
    [12.865],
    1,
    3,
  ],
  [
    "17, Serial, a full pause inside a young one",
    "[gc] GC(3) Pause Full (Allocation Failure) 30M->14M(38M) 9.000ms\n[gc] GC(2) Pause Young (Allocation Failure) 25M->14M(38M) 9.500ms",
    [9, 0.5],
    1,
    14,
  ],
  [
    "25, ZGC",
    "[gc] GC(0) Major Collection (Warmup)\n[gc,phases] GC(0) Y: Pause Mark Start (Major) 0.063ms\n[gc] GC(0) Major Collection (Warmup) 10M(10%)->28M(28%) 0.045s",
    [0.063],
    0,
    28,
  ],
  ["8, Parallel", "0.129: [GC (Allocation Failure)  8704K->1024K(31744K), 0.0012500 secs]", [1.25], 0, 1],
  [
    "8, G1 in detail",
    "0.2: [GC concurrent-mark-end, 0.0100000 secs]\n0.3: [Full GC (System.gc())  30M->14M(40M), 0.0080000 secs]\n" +
      "   [Eden: 0.0B(2048.0K)->0.0B(8192.0K) Survivors: 0.0B->0.0B Heap: 30.0M(40.0M)->14.5M(40.0M)], [Metaspace: 2727K->2727K(1056768K)]",
    [8],
    1,
    14.5,
  ],
  [
    "8, CMS failing over several lines",
    "0.429: [GC (Allocation Failure) 0.429: [ParNew\nDesired survivor size 655360 bytes, new threshold 1 (max 6)\n" +
      ": 12231K->12231K(12288K), 0.0000286 secs]0.429: [CMS: 19070K->14913K(27328K), 0.0137139 secs] 31301K->2048K(39616K), " +
      "[Metaspace: 2728K->2728K(1056768K)], 0.0140000 secs] [Times: user=0.01 sys=0.00, real=0.02 secs]\n" +
      "0.452: [CMS-concurrent-mark: 0.000/0.000 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]",
    [14],
    1,
    2,
  ],
])("a GC log of JDK %s gives its pauses and the heap after them", (_, text, pausesMs, full, heapMib) => {
  const events = eventsIn(text);
  const pauses = events.flatMap(({ pause }) => pause ?? []);
  expect(pauses.map(({ ms }) => ms)).toEqual(pausesMs.map((ms) => expect.closeTo(ms)));
  expect(pauses.filter((pause) => pause.full).length).toBe(full);
  expect(events.findLast(({ heapBytes }) => heapBytes).heapBytes).toBe(heapMib * MIB);
});

test("a GC log is followed from now on, through half-written lines, rotation and a new JVM", () => {
  const { write, dir } = workspace();
  const pause = (id, ms) => `[${id}.000s][info][gc] GC(${2 * id}) Pause Young (Normal) 15M->2M(32M) ${ms}.000ms\n`;
  const path = write("gc-1.log", pause(1, 99));
  const log = new GcLog(join(dir, "gc-%p.log"), { process: "sdc" });
  const next = () => log.read().pauses.map(({ ms }) => ms);
  expect(next()).toEqual([]);
  appendFileSync(path, pause(2, 1) + pause(4, 2).slice(0, 30));
  const [first] = log.read().pauses;
  expect(first.epochMs).toBeCloseTo(statSync(path).mtimeMs - 1, -4);
  appendFileSync(path, pause(4, 2).slice(30));
  renameSync(path, `${path}.0`);
  writeFileSync(path, pause(5, 3));
  write("gc-2.log", pause(1, 4));
  write("other.log", pause(1, 5));
  expect(next().sort()).toEqual([2, 3, 4]);
  expect(log.read().values).toMatchObject({ gcPerMinute: { total: 4 * 60 }, gcPause: 0 });
});

test("a log that cannot show pauses is missing, and never a count of none", () => {
  const { write } = workspace();
  const read = (text) => () => new GcLog(write("gc.log", text), { process: "sdc" }).read();
  expect(read("INFO started\n")).toThrow("no GC log");
  expect(read("[gc] GC(0) Major Collection (Warmup) 10M(10%)->28M(28%) 0.045s\n")).toThrow("gc+phases");
});

test.runIf(process.platform === "linux")("a tree's CPU includes children that have come and gone", async () => {
  const burn = `"${process.execPath}" -e "while (Object.values(process.cpuUsage()).reduce((a, b) => a + b) < 2e5);"`;
  const shell = spawn("sh", ["-c", `${burn}; ${burn}; echo done; read _`]);
  onTestFinished(() => void shell.kill());
  const tree = new ProcessTree(shell.pid);
  await once(shell.stdout, "data");
  const { cpuSeconds, memoryBytes, openFiles } = tree.usage();
  expect(cpuSeconds).toBeGreaterThan(0.35);
  expect(cpuSeconds).toBeLessThan(2);
  expect(Math.min(memoryBytes, openFiles)).toBeGreaterThan(2);
});

test("steal and throttling come from /proc and the limited group, and are missing without them", () => {
  const { write, dir } = workspace();
  const [proc, cgroups] = [join(dir, "proc"), join(dir, "cgroup")];
  expect(() => machineProbe(proc, cgroups).read()).toThrow("needs Linux");
  expect(() => new ProcessTree(1, proc).usage()).toThrow("needs Linux");
  write("proc/self/stat", "");
  write("proc/self/cgroup", "0::/pod/job\n");
  const at = (n) => {
    write("proc/stat", `cpu  ${50 * n} 0 ${10 * n} ${35 * n} 0 0 0 ${5 * n} ${7 * n} 0\n`);
    write("cgroup/pod/cpu.stat", `nr_periods ${10 * n}\nnr_throttled ${2 * n}\n`);
    return machineProbe(proc, cgroups).read().values;
  };
  expect(levelsOf(at(1), at(2), 1)).toEqual({ machineBusy: 60, steal: 5, machineThrottled: 20 });
});

test("a probe that hangs holds up no other, and a total that was reset gives no rate", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const events = [];
  const totals = [0, 10, 30, 5, 10];
  using poller = new Poller(
    () => Date.now() * 1000,
    (event) => events.push(event),
  );
  poller.alignTo(1e6);
  poller.add({ name: "hung", read: () => new Promise(() => {}) });
  poller.add({ name: "counter", read: () => ({ values: { puts: { total: totals.shift() } } }) });
  await vi.advanceTimersByTimeAsync(4500);
  const of = (name) => events.filter(({ probe }) => probe === name);
  expect(of("counter").map(({ values }) => values.puts)).toEqual([10, 20, undefined, 5]);
  expect(of("hung").map(({ kind }) => kind)).toEqual(Array(4).fill("unread"));
});

const START_US = 1e9;
const phase = (name, seconds, warmup = false) => ({ name, fromRate: 1, toRate: 1, durationMs: seconds * 1000, warmup });
const reading = (second, values, pauses = []) => ({
  ...{
    kind: "reading",
    probe: "p",
    fromUs: START_US + (second - 1) * 1e6 + 3000,
    atUs: START_US + second * 1e6 + 3000,
  },
  ...{ values, pauses, gaps: [] },
});

test("figures are those of a phase's own seconds, and the total leaves out warm-up and the drain", () => {
  const log = new ProbeLog([phase("warm-up", 1, true), phase("low", 3), phase("high", 1)]);
  const seconds = [9, 0.1, 0.1, 0.1, 0.5, 7].map((cpu, index) => ({
    ...{ "cpu:a": cpu, "cpu:b": cpu, lines: index === 4 ? 5000 : 1000 },
    ...{ "channelFill:a/c1": 10 * cpu, "channelFill:b/c1": 2, "roundTrip:1": 1 + cpu },
  }));
  for (const [index, values] of seconds.entries()) log.take(reading(index + 1, values), { startUs: START_US });
  expect(log.books.phases[1].figures()).toMatchObject({ cpu: 0.2, "cpu:a": 0.1, cpuPerMillion: 200, channelFill: 2 });
  expect(log.books.total.figures()).toMatchObject({
    cpu: expect.closeTo(0.4),
    cpuPerMillion: 200,
    channelFill: 5,
    roundTrip: 1.1,
  });
});

test("after the first hour probes add one entry a minute, which keeps the peak and the longest pauses", () => {
  const log = new ProbeLog([phase("soak", 86_400)]);
  const entries = [];
  for (let second = 3541; second <= 3720; second++) {
    const event = reading(second, { memory: second, cpu: second % 2, steal: 0 }, [{ atUs: second, ms: second % 100 }]);
    log.take(event, { startUs: START_US });
    entries.push(...log.timeline.close(event.atUs, second === 3720));
  }
  const late = entries.slice(entries.findLastIndex(({ values }) => values?.memory === 3600) + 1);
  expect(late.map(({ ms, values }) => ms ?? values)).toEqual([
    ...[58, 59, 60, { memory: 3660, cpu: 0.5 }],
    ...[97, 98, 99, { memory: 3720, cpu: 0.5 }],
  ]);
});

test("a group's time to catch up is the age of its next record, however long the run", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 2, max: 2000 }), fc.double({ min: 0, max: 1, noNaN: true }), (seconds, share) => {
      const history = new EndHistory();
      for (let second = 0; second <= seconds; second++) history.add(second * 1000, second * 500);
      const offset = Math.floor(share * seconds * 500);
      expect(history.ageMs(offset)).toBeCloseTo(seconds * 1000 - 2 * offset);
    }),
    { numRuns: 30 },
  );
});

test("a stack keeps the user's frames, and of the JDK only the way in", () => {
  const regex = ["java.util.regex.Pattern$Loop.match", "java.util.regex.Matcher.find"];
  expect(telling([...Array(300).fill(regex[0]), regex[1], "my.Filter.intercept", "java.lang.Thread.run"])).toEqual([
    regex[1],
    "my.Filter.intercept",
    "java.lang.Thread.run",
  ]);
});

async function served(body, endpoint) {
  const server = createServer((request, response) => {
    response.statusCode = request.headers.authorization === `Basic ${btoa("me:hunter22")}` ? 200 : 401;
    response.end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/metrics`;
  const { probes } = planWith({}, { probes: { endpoints: { user: "me", password: "hunter22", ...endpoint(url) } } });
  const probe = endpointProbe(probes.endpoints[0]);
  try {
    return await probe.read();
  } finally {
    probe.close();
    server.close();
  }
}

test.each(["\n", "\r\n"])("a Prometheus series is picked by its labels, and its matches add up", async (end) => {
  const body = [
    '\uFEFFq{s="a",note="x} 9, \\"y\\""} 1.5 1700000000',
    "# HELP q 7",
    'q{s="b",} 2e0',
    "q_total 40",
    "q 4",
  ];
  const read = { all: "q", a: 'q{s="a"}', rate: { from: "q_total", counter: true }, none: 'q{s="c"}' };
  expect(await served(body.join(end), (url) => ({ prometheus: url, read }))).toEqual({
    values: { "custom:all": 7.5, "custom:a": 1.5, "custom:rate": { total: 40 }, "custom:none": Number.NaN },
    gaps: ['no number at q{s="c"}'],
  });
});

test("JSON is read by pointer, Flume's own is known, and a Kafka channel has no fill", async () => {
  const body = JSON.stringify({
    timers: { "a.b/c": { p99: 0.25 } },
    "CHANNEL.mem": { ChannelFillPercentage: "12.5", ChannelCapacity: "100", EventPutSuccessCount: "7" },
    "CHANNEL.kafka": { ChannelFillPercentage: "1.7976931348623157E308", ChannelCapacity: "0" },
  });
  const { values } = await served(body, (url) => ({ json: url, read: { p99: "/timers/a.b~1c/p99" } }));
  expect(values).toMatchObject({ "custom:p99": 0.25, "channelFill:mem": 12.5, "channelPuts:mem": { total: 7 } });
  expect(values).not.toHaveProperty("channelFill:kafka");
  await expect(served(body, (url) => ({ json: url, password: "wrong" }))).rejects.toThrow("status 401");
  await expect(served("<html>", (url) => ({ json: url }))).rejects.toThrow("not JSON");
});

const url = "http://127.0.0.1:9/metrics";
test.each([
  [{ probes: { endpoints: { url } } }, /Unknown key "url"/],
  [{ probes: { endpoints: { json: url, prometheus: url } } }, /exactly one of/],
  [{ probes: { endpoints: { json: "localhost:80" } } }, /is not a URL/],
  [{ probes: { endpoints: { prometheus: url, read: { q: "rate(q[1m])" } } } }, /not a Prometheus series/],
  [{ probes: { endpoints: { json: url, read: { q: "a.b" } } } }, /not a JSON Pointer/],
  [{ probes: { gcLog: "gc.log" } }, /for an external pipeline/],
  [{ thresholds: ["custom:queue < 5"] }, /No endpoint under probes reads "queue"/],
  [{ thresholds: ["groupLag < 5"] }, /under probes.groups/],
  [{ thresholds: ["memory < 500"] }, /Write 500MB/],
  [{ thresholds: ["gcPauses < 5ms"] }, /Did you mean "gcPause"/],
  [{ thresholds: ["cpu < 1"], probes: false }, /switched off/],
])("a mistake in probes is refused with its remedy: %j", (more, message) => {
  expect(refusalOf({}, more)).toMatch(message);
});

test("a threshold on a probe takes its figure's unit", () => {
  const thresholds = ["fullGc <= 1/min", "steady.heapAfterGC < 1GB", "steady.groupCatchUp:a.B < 2m", "cpu < 1.5 cores"];
  expect(planWith({}, { thresholds, probes: { groups: "a.B" } }).thresholds).toMatchObject([
    { metric: "fullGcPerMinute", limit: 1 },
    { metric: "heapAfterGc", phase: "steady", limit: 1000 },
    { metric: "groupCatchUp:a.B", phase: "steady", limit: 120 },
    { metric: "cpu", limit: 1.5 },
  ]);
});
