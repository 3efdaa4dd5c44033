import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OffsetTracker, offsetAt } from "../../src/clock/offset.js";
import { Channel } from "../../src/fleet/channel.js";
import { fromGenerator, fromMeasure } from "../../src/fleet/messages.js";
import { FleetReadings } from "../../src/fleet/readings.js";
import { allocateSightings } from "../../src/measure/sightings.js";
import { ArrivalOrder } from "../../src/reader/arrival-order.js";

describe("another host's clock", () => {
  /** Asks once a second. Returns the error of the line in force just before and after each answer. */
  function follow(tracker, truth, legsUs) {
    let nowUs = 0;
    return legsUs.flatMap(([outUs, backUs]) => {
      const sentUs = nowUs + 1e6;
      const heardUs = sentUs + outUs + truth(sentUs + outUs);
      nowUs = sentUs + outUs + backUs;
      const errorOf = (line) => (line ? Math.abs(offsetAt(line, nowUs) - truth(nowUs)) : []);
      return [
        errorOf(tracker.line),
        errorOf(tracker.add({ sentUs, heardUs, repliedUs: heardUs, answeredUs: nowUs })),
      ].flat();
    });
  }
  const leg = fc.integer({ min: 1, max: 50_000 });

  test("the truth is inside the uncertainty, however lopsided the trips", async () => {
    const trips = fc.array(fc.tuple(leg, leg), { minLength: 1, maxLength: 80, size: "max" });
    await fc.assert(
      fc.property(fc.integer(), fc.integer({ min: -900, max: 900 }), trips, (offsetUs, ppm, legsUs) => {
        const tracker = new OffsetTracker();
        const errors = follow(tracker, (nowUs) => offsetUs + nowUs * ppm * 1e-6, legsUs);
        expect(Math.max(...errors)).toBeLessThanOrEqual(tracker.uncertaintyUs(legsUs.length * 1e6) + 1e-3);
      }),
    );
  });

  test("5 s off and 100 ppm fast, over a link of 20 ms each way with queues, is followed to within 1 ms", async () => {
    const queued = fc.integer({ min: 0, max: 100 }).map((draw) => 20_000 + (draw > 80 ? 300 * draw : 3 * draw));
    const legsUs = await fc.sample(fc.noBias(fc.tuple(queued, queued)), { numRuns: 600 });
    const tracker = new OffsetTracker();
    const errors = follow(tracker, (nowUs) => 5e6 + nowUs * 100e-6, legsUs);
    expect(Math.max(...errors.slice(40))).toBeLessThan(1000);
    expect(tracker.line.drift * 1e6).toBeCloseTo(100, -1.5);
  });

  test("a jump of the clock is followed, and counted in the uncertainty", () => {
    const tracker = new OffsetTracker();
    const errors = follow(tracker, (nowUs) => (nowUs > 10.5e6 ? 300_000 : 0), Array(20).fill([100, 100]));
    expect(errors.at(-1)).toBeLessThan(100);
    expect(tracker.uncertaintyUs(20e6)).toBeGreaterThanOrEqual(300_000);
  });
});

test("a channel delivers each item once and in order, whatever each broken connection swallowed", async () => {
  const step = fc.constantFrom("queue", "queue", "send", "deliver", "confirm", "break");
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 100, size: "max" }), (steps) => {
      const [sender, receiver] = [new Channel(), new Channel()];
      const [sent, got] = [[], []];
      let inFlight = [];
      const act = {
        queue: () => sender.queue(sent.push(sent.length) - 1),
        send: () => inFlight.push(...sender.posts()),
        deliver: () => got.push(...inFlight.splice(0).flatMap((post) => receiver.take(post))),
        confirm: () => sender.take(receiver.posts()[0]),
        break() {
          inFlight = [];
          sender.reconnected();
        },
      };
      for (const name of [...steps, "send", "deliver"]) act[name]();
      expect(got).toEqual(sent);
    }),
  );
});

test("a channel splits what would not fit in one frame, and refuses an item that cannot", () => {
  const channel = new Channel();
  for (const _ of [1, 2, 3]) channel.queue("x".repeat(400_000));
  expect(channel.posts().map(({ first, items }) => [first, items.length])).toEqual([
    [0, 2],
    [2, 1],
  ]);
  expect(() => channel.queue("x".repeat(2 ** 20))).toThrow("over the limit");
});

test("no message that a schema passes has a field that it does not know", async () => {
  const post = { first: 0, received: 0, items: [{ kind: "dismissed", command: "rm" }] };
  expect(JSON.stringify(fromMeasure.parse({ kind: "post", post, path: "/etc" }))).not.toMatch(/rm|etc/);
  await fc.assert(fc.property(fc.jsonValue(), (value) => !fromGenerator.safeParse(value).success));
});

test("rows of several reader threads are passed on in order of arrival, each before the status that vouches for it", async () => {
  const gaps = fc.array(fc.array(fc.nat(50), { maxLength: 6 }), { maxLength: 6 });
  await fc.assert(
    fc.property(
      fc.array(gaps, { minLength: 1, maxLength: 4 }),
      fc.iterator(fc.nat(), { minLength: Infinity }),
      (threads, turns) => {
        const all = [];
        const queues = threads.map((flushes) => {
          let atUs = 1;
          return flushes.flatMap((rows) => {
            const sightings = { ...allocateSightings(rows.length), rows: rows.length };
            for (const [row, gapUs] of rows.entries()) {
              atUs += gapUs;
              sightings.arrivedUs[row] = atUs;
              all.push(atUs);
            }
            const status = { caughtUpUs: atUs, foreignRecords: 0, foreignBytes: 0, unreadOffsets: 0 };
            return [
              { kind: "sightings", sightings },
              { kind: "status", status, atUs },
            ];
          });
        });
        const passed = [];
        const order = new ArrivalOrder(threads.length, ({ sightings, status }) => {
          if (sightings) passed.push(...sightings.arrivedUs);
          else expect(passed.length).toBeGreaterThanOrEqual(all.filter((atUs) => atUs < status.caughtUpUs).length);
        });
        while (queues.some((queue) => queue.length > 0)) {
          const waiting = [...queues.keys()].filter((thread) => queues[thread].length > 0);
          const thread = waiting[turns.next().value % waiting.length];
          order.take(thread, queues[thread].shift());
        }
        order.flush();
        expect(passed).toEqual(all.sort((a, b) => a - b));
      },
    ),
  );
});

test("hosts' CPU adds up and the fullest channel shows, but only for a second that every host read", () => {
  const joined = [];
  const readings = new FleetReadings(0, (event) => joined.push(event.values));
  const read = (host, second, cpu, fill) => {
    const values = { cpu, "channelFill:c1": fill };
    readings.take(host, { probe: "flume", fromUs: 0, atUs: second * 1e6 + host, values, pauses: [], gaps: [] }, 2);
  };
  read(0, 1, 0.25, 10);
  read(0, 2, 0.25, 10);
  read(1, 1, 0.5, 40);
  expect(joined).toEqual([{ cpu: 0.75, "channelFill:c1": 40 }]);
});
