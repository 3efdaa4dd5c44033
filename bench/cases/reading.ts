import { Cluster } from "#dist/kafka/cluster.js";
import { decompress } from "#dist/kafka/codecs.js";
import { CODECS, type Codec, loadCompressor } from "#dist/kafka/compressors.js";
import { Content } from "#dist/load/content.js";
import { createScratch } from "#dist/stack/scratch.js";
import { fillTopic, kcatFor, PLAIN_SHAPES, READ_TOPIC, type Shape } from "../support/filled-topic.js";
import { cpuSecondsOf, LINE_BYTES, MARKER_ID, workloadOf } from "../support/flat-out.js";
import { median, millions, type Row } from "../support/row.js";
import { timed } from "../support/timed.js";
import { startTlsBroker } from "../support/tls-broker.js";

const ROUNDS = 3;
const LINES = 4e6;

/** A shipper's fields come before the line, and their lengths vary, so the marker is never in the same place. */
const ENVELOPES = Array.from({ length: 101 }, (_, index) => {
  const log = { offset: 7 ** (index % 11), file: { path: `/var/log/${"app-".repeat(index % 9)}main.log` } };
  const fields = { "@timestamp": "2027-01-15T09:00:00.003Z", host: { name: `web-${index}` }, log, message: "" };
  return `"}\n${JSON.stringify(fields).slice(0, -2)}`;
});

const SHAPES: Record<string, Shape & { tls?: boolean }> = {
  ...PLAIN_SHAPES,
  "JSON envelopes": { lines: LINES, joints: ENVELOPES },
  "20 lines in a record": { lines: LINES, joints: [...Array(19).fill("\\n"), "\n"] },
  ...Object.fromEntries(CODECS.slice(1).map((codec) => [codec, { lines: LINES, codec }])),
  "1 KiB lines": { lines: 1.5e6, lineBytes: 1024 },
  "64 KiB lines": { lines: 24_000, lineBytes: 65_536 },
  "1,000 partitions": { lines: LINES, partitions: 1000 },
  TLS: { lines: LINES, tls: true },
};

/** Against kcat discarding the same topic, which kcat also filled. Both check batch checksums. */
export default async function reading(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startTlsBroker(scratch.dir);
  using cluster = new Cluster(broker.plain);
  const rows: Row[] = [];
  for (const [what, { tls, ...shape }] of Object.entries(SHAPES)) {
    const [topic, access] = [`reading-${rows.length}`, tls ? broker.secure : broker.plain];
    const job = JSON.stringify({ ...(await fillTopic(broker.plain, scratch.dir, topic, shape)), access });
    const settings = [
      "check.crcs=true",
      ...(tls ? ["security.protocol=ssl", `ssl.ca.location=${broker.certificate}`] : []),
    ];
    const kcat = [...kcatFor(access, topic), "-C", "-e", "-q", "-f", "", ...settings.flatMap((each) => ["-X", each])];
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push((await timed(...kcat)).cpuSeconds);
      ours.push((await timed(process.execPath, READ_TOPIC, job)).cpuSeconds);
    }
    await cluster.deleteTopic(topic);
    const ratio = median(theirs) / median(ours);
    const overCodec = shape.codec ? median(ours) / (await codecSeconds(shape.codec, shape.lines)) : Number.NaN;
    const wanted = shape.codec || shape.joints ? 2 : 3;
    const rate = (seconds: number[]): string => millions(shape.lines / median(seconds));
    rows.push({
      what,
      measured: `${ratio.toFixed(1)}x: ${rate(ours)} lines per CPU-second, kcat ${rate(theirs)}${shape.codec ? `; ${overCodec.toFixed(1)}x the codec` : ""}`,
      target: {
        text: `${wanted}x${shape.codec ? ", or 1.3x the codec" : ""}`,
        isMet: ratio >= wanted || overCodec <= 1.3,
      },
    });
  }
  return rows;
}

/** Unpacking as many lines, in batches of the same size, and nothing else. */
async function codecSeconds(codec: Codec, lines: number): Promise<number> {
  const plain = new Content(workloadOf(lines), MARKER_ID).bytes.subarray(0, 2 ** 18);
  const batch = Buffer.from((await loadCompressor(codec))(plain));
  return cpuSecondsOf(() => {
    for (let bytes = 0; bytes < lines * LINE_BYTES;) bytes += decompress(CODECS.indexOf(codec), batch);
  });
}
