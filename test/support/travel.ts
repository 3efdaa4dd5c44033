import { stagesOf } from "../../src/measure/stages.js";
import { Distribution } from "../../src/record/distribution.js";
import { counting, held, marker, phase, START_US } from "./lines.js";

export const FLUME_WITNESSES = {
  stamp: "send",
  header: { isReadTime: true },
  sharesClock: { shipper: true, broker: true },
};

function varint(value) {
  const bytes = [];
  let rest = value < 0 ? -2 * value - 1 : 2 * value;
  for (; rest > 127; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  return Buffer.from([...bytes, rest]);
}

/** A record of Kafka's format 2, after its length. */
export function kafkaRecord(value, deltaMs, headers = {}) {
  const sized = (text) => [varint(Buffer.byteLength(text)), Buffer.from(text)];
  const pairs = Object.entries(headers);
  const head = [Buffer.of(0), varint(deltaMs), varint(0), varint(-1)];
  return Buffer.concat([...head, ...sized(value), varint(pairs.length), ...pairs.flat().flatMap(sized)]);
}

/**
 * Sends one phase of lines through the scanner and the accountant. `journey(line, atMs)` gives the milliseconds that
 * each spends in each stage. Lines that are appended together to one partition are one batch.
 */
export function travel(
  journey,
  { rate = 200, seconds = 10, streams = 1, witnesses = FLUME_WITNESSES, lagMs = 0 } = {},
) {
  const phases = [phase("steady", rate, seconds)];
  const names = Array.from({ length: streams }, (_, index) => `${index}.log`);
  const { accountant, scanner, journal, seconds: timeline } = counting(phases, names);
  const wallMs = (atMs) => Math.floor(START_US / 1000 + atMs);
  const lines = Array.from({ length: rate * seconds }, (_, line) => {
    const atMs = (1000 * line) / rate + 0.5;
    const own = { reading: 1, channel: 0, producing: 1, delivery: 1, partition: 0, ...journey(line, atMs) };
    const sentMs = atMs + own.reading + own.channel;
    return {
      ...own,
      text: marker({
        stream: line % streams,
        sequence: Math.floor(line / streams),
        createdUs: START_US + Math.round(atMs * 1000),
      }),
      readMs: wallMs(atMs + own.reading),
      stampMs: (own.stamp ?? Number)(wallMs(sentMs)),
      appendedMs: own.appendedMs ?? wallMs(sentMs + own.producing + (own.skewMs ?? 0)),
      arrivedUs: START_US + Math.round((sentMs + own.producing + own.delivery) * 1000),
    };
  }).sort((a, b) => a.arrivedUs - b.arrivedUs);
  let first = {};
  for (const line of lines) {
    if (["appendedMs", "arrivedUs", "partition"].some((key) => line[key] !== first[key])) {
      first = line;
      scanner.begin(line.partition, line.arrivedUs, lagMs * 1000, line.partition);
      scanner.batch(line.stampMs, line.appendedMs);
    }
    const bytes = kafkaRecord(line.text, line.stampMs - first.stampMs, { at: String(line.readMs) });
    scanner.record(0, held(bytes));
  }
  scanner.flush();
  timeline.close("all");

  const [written, scheduledUs] = [lines.length, seconds * 1e6];
  const schedule = { written, filtered: 0, scheduledLines: written, scheduledUs, writingUs: scheduledUs };
  const writings = {
    phases: [{ ...schedule, lag: new Distribution(2).encode() }],
    streams: names.map(() => ({ written: written / streams, measured: written / streams })),
  };
  const books = accountant.settle(writings, true);
  const kafka = { started: true, nodes: 1, partitions: 1, replicas: 1, config: {} };
  const record = {
    ...books.loadFigures(),
    streams: books.streamFigures(),
    repeats: [{}],
    stages: stagesOf(books, phases, witnesses),
    routes: books.routes.figures(kafka),
    setup: { workload: { into: "files", lineBytes: 256, phases }, pipeline: [], machine: { cores: 2 }, kafka },
  };
  const entries = [{ kind: "event", name: "start", atUs: START_US }, ...journal];
  return { record, timeline: entries.map((entry) => ({ ...entry, repeat: 0 })) };
}
