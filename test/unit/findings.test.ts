import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findingsIn } from "../../src/analysis/findings/rank.js";
import { settingsOf } from "../../src/experiment/pipeline-settings.js";
import { witnessesOf } from "../../src/experiment/timestamps.js";
import { findingBlocks } from "../../src/report/diagnosis-blocks.js";
import { START_US } from "../support/lines.js";
import { travel } from "../support/travel.js";

const AGENT = `a1.sources = r\na1.channels = c\na1.sinks = k
a1.sources.r.type = TAILDIR\na1.sources.r.maxBackoffSleep = 1
a1.channels.c.type = memory\na1.channels.c.keep-alive = 3600
a1.sinks.k.type = org.apache.flume.sink.kafka.KafkaSink\na1.sinks.k.channel = c\na1.sinks.k.flumeBatchSize = 1000\n`;
const PLAN = { input: { kind: "files" }, pipeline: [], workload: {}, kafka: { kind: "own" } };

const flume = (...lines) => settingsOf(PLAN, [{ configs: [{ name: "a.conf", text: AGENT + lines.join("\n") }] }]);
const OTHER = settingsOf(PLAN, [{ configs: [{ name: "a.yaml", text: "flush: 1s" }] }]);

/** `probes` are read the same every second. `edit` changes the record before it is judged. */
function findings(journey, { settings = flume(), probes, pauses = [], edit, ...load } = {}) {
  const { record, timeline } = travel(journey, load);
  edit?.(record);
  const entries = [
    ...Array.from({ length: probes ? 10 : 0 }, (_, at) => ({
      kind: "probe",
      atUs: START_US + (at + 1) * 1e6,
      values: probes,
    })),
    ...pauses.map(([atMs, ms]) => ({ kind: "pause", atUs: START_US + atMs * 1000, ms, process: "flume", full: true })),
  ];
  return findingsIn(record, [...timeline, ...entries.map((entry) => ({ ...entry, repeat: 0 }))], settings);
}

const only = (id, remedy, share = expect.any(Number)) => [
  expect.objectContaining({ id, share, remedy: expect.stringContaining(remedy) }),
];
const untilTick = (atMs, periodMs) => periodMs - (atMs % periodMs);
const sawtooth = (_, atMs) => ({ reading: untilTick(atMs, 1000) });
const backlog = (stage) => (_, atMs) => ({ [stage]: atMs / 2 });
const stalls = (pauses) => (_, atMs) => ({
  reading: Math.max(1, ...pauses.map(([fromMs, ms]) => (atMs >= fromMs ? fromMs + ms - atMs : 0))),
});

test("a sawtooth names its period, and for Flume the key that can cause it", () => {
  const found = findings(sawtooth, { settings: flume("a1.sources.r.maxBackoffSleep =") });
  expect(found).toEqual(only("timer", "\na1.sources.r.maxBackoffSleep = 1", expect.closeTo(1, 1)));
  expect(found[0].summary).toMatch(/every (99\d|1,00\d) ms/);
  expect(findings(sawtooth, { settings: flume("a1.channels.c.type = file") })).toEqual(
    only("timer", "a1.channels.c.type = memory"),
  );
  expect(findings(sawtooth, { settings: OTHER })).toEqual(only("timer", "flush interval"));
});

test("timers on several hosts show though they fill one another's silences, and one slow host starves no file", () => {
  const fleet = {
    streams: 4,
    edit: ({ setup }) => Object.assign(setup, { pipeline: [{}], workload: { ...setup.workload, hosts: 4 } }),
  };
  const staggered = (line, atMs) => sawtooth(line, atMs + 250 * (line % 4));
  const [found] = findings(staggered, { ...fleet, settings: flume("a1.sources.r.maxBackoffSleep = 1000") });
  expect(found.summary).toMatch(/^A timer .* every (9\d\d|1,00\d) ms/);
  expect(findings((line) => ({ reading: line % 4 === 3 ? 900 : 1 }), fleet)).toEqual([]);
});

test("the same teeth after the hand-over are the producer's batching", () => {
  const lingering = (_, atMs) => ({ producing: untilTick(atMs, 50) });
  const settings = flume("a1.sinks.k.kafka.producer.linger.ms = 50");
  expect(findings(lingering, { settings })).toEqual(only("batching", "\na1.sinks.k.kafka.producer.linger.ms = 0"));
  expect(findings(lingering, { settings: OTHER })).toEqual(only("batching", "\nlinger.ms = 0"));
  expect(findings(lingering)).toEqual([]);
});

test("a backlog is put down to what holds it up", () => {
  const probes = { "roundTrip:1": 40, "channelFill:c": 100, "channelCapacity:c": 100 };
  const committing = (line, atMs) => ({ ...backlog("reading")(line, atMs), producing: 20 });
  expect(findings(committing, { probes, settings: flume("a1.sinks.k.flumeBatchSize = 5") })).toEqual(
    only(
      "channel",
      "a1.sinks.k.flumeBatchSize = 1000\na1.channels.c.capacity = 2000\na1.channels.c.transactionCapacity = 1000",
    ),
  );
  expect(findings(committing, { probes })).toEqual(only("saturation", "the sink is the limit"));

  const queueing = (_, atMs) => ({ producing: 1.5 * (atMs + untilTick(atMs, 40)) - atMs });
  const key = "a1.sinks.k.kafka.producer.max.in.flight.requests.per.connection";
  expect(findings(queueing, { probes, settings: flume(`${key} = 1`) })).toEqual(only("in-flight", `${key} = 5`));
  expect(findings(queueing, { probes: { ...probes, "brokerQueue:1": 90 } })).toEqual(
    only("slow-broker", "num.io.threads"),
  );
});

test("an interceptor in which the source's thread waits is named by its key", () => {
  const frames = [
    "java.lang.Thread.sleep",
    "com.shop.Lookup.intercept",
    "org.apache.flume.interceptor.InterceptorChain.intercept",
  ];
  const stacks = [{ thread: "source", state: "TIMED_WAITING", frames, count: 9 }];
  const found = findings(backlog("reading"), {
    settings: flume(
      "a1.sources.r.interceptors = t geo",
      "a1.sources.r.interceptors.t.type = timestamp",
      "a1.sources.r.interceptors.geo.type = com.shop.Lookup$Builder",
    ),
    edit: ({ repeats }) => Object.assign(repeats[0], { probes: { stacks } }),
  });
  expect(found).toEqual(only("saturation", "It is a1.sources.r.interceptors.geo."));
  expect(found[0].summary).toContain("Lookup blocks");
});

test("pauses count only where spikes line up with them", () => {
  const pauses = [1200, 4200, 7200].map((atMs) => [atMs, 120]);
  expect(findings(stalls(pauses), { pauses })).toEqual(only("gc", "-XX:+UseG1GC"));
  expect(findings(stalls(pauses), { pauses: pauses.map(([atMs, ms]) => [atMs + 1000, ms]) })).toEqual([]);
});

test("a floor is the network's only if a round trip is that long", () => {
  const distant = () => ({ producing: 41 });
  expect(findings(distant, { probes: { "roundTrip:1": 80 } })).toEqual(only("network", "nearer"));
  expect(findings(distant, { probes: { "roundTrip:1": 0.2 } })).toEqual([]);
});

test("one slow broker and one starved file stand out from the others", () => {
  const [broker] = findings((line) => ({ partition: line % 3, producing: line % 3 === 2 ? 90 : 1 }));
  expect(broker).toMatchObject({ id: "slow-broker", summary: expect.stringContaining("Broker 2") });
  const starving = (line, atMs) => (line % 2 === 1 ? stalls([[2000, 3000]])(line, atMs) : {});
  expect(findings(starving, { streams: 2 })).toEqual(only("starved-file", "a1.sources.r.maxBatchCount = 1"));
});

test("two causes are ranked, and share no more than the whole", () => {
  const both = findings((_, atMs) => ({ reading: untilTick(atMs, 400), delivery: 100 }));
  expect(both.map(({ id, share }) => [id, share])).toEqual([
    ["timer", expect.closeTo(0.66, 1)],
    ["slow-broker", expect.closeTo(0.33, 1)],
  ]);
  const [shown, rest] = findingBlocks({ findings: [...both, ...both], phases: [{}, {}] });
  expect(shown.findings[0].summary).toMatch(/\(6\d% of the latency in "steady"\)$/);
  expect([shown.findings.length, rest.items.length]).toEqual([3, 1]);
});

test("what the harness or the scenario did is not blamed on the pipeline", () => {
  expect(findings((_, atMs) => ({ delivery: untilTick(atMs, 1000) }), { lagMs: 1000 })).toEqual([]);
  expect(findings(sawtooth, { settings: { ...OTHER, handOverMs: 1000 } })).toEqual([]);
  const crowded = ({ phases }) => Object.assign(phases[0], { probes: { cpu: 0.3, machineBusy: 100 } });
  expect(findings(backlog("reading"), { edit: crowded })).toEqual([]);
  const faults = [{ atMs: 1000, lastedMs: 500, effect: { recoveryMs: null } }];
  expect(findings(backlog("reading"), { edit: ({ repeats }) => Object.assign(repeats[0], { faults }) })).toEqual([]);
});

test("a trickle, a constant delay and a few stalls are evidence of nothing", async () => {
  const hiccups = fc.array(fc.tuple(fc.nat(10_000), fc.integer({ min: 10, max: 700 })), { maxLength: 4 });
  await fc.assert(
    fc.property(
      hiccups,
      fc.constantFrom(2, 10, 100),
      fc.nat(300),
      fc.constantFrom(flume(), OTHER),
      (each, rate, channel, settings) => {
        expect(
          findings((line, atMs) => ({ ...stalls(each)(line, atMs), channel }), { rate, streams: 2, settings }),
        ).toEqual([]);
      },
    ),
    { numRuns: 40 },
  );
});

test("Flume's config says what its timestamps mean", () => {
  const witnesses = (...lines) => witnessesOf(PLAN, flume(...lines));
  const timed = [
    "a1.sources.r.interceptors = t",
    "a1.sources.r.interceptors.t.type = timestamp",
    "a1.sinks.k.header.timestamp = at",
  ];
  expect(witnesses(...timed)).toMatchObject({ stamp: "send", header: { isReadTime: true } });
  expect(witnesses(...timed, "a1.sources.r.interceptors.t.preserveExisting = true").header.isReadTime).toBe(false);
  expect(witnesses("a1.sinks.k.timestampHeader = timestamp").stamp).toBe("unknown");
  expect(witnessesOf(PLAN, OTHER)).toMatchObject({ stamp: "unknown", header: undefined });
});
