// A shipper that serves exactly so many lines a second, in order, and queues the rest. It shares no code with Tailmark.
import { openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kafka, logLevel, Partitioners } from "kafkajs";

const [logDir, brokers, topic, limit, delayMs = "0"] = process.argv.slice(2);
if (!(Number(limit) > 0)) throw new Error(`"${limit}" is no limit.`);

const producer = new Kafka({ brokers: brokers.split(","), logLevel: logLevel.NOTHING }).producer({
  createPartitioner: Partitioners.DefaultPartitioner,
});
await producer.connect();

const buffer = Buffer.alloc(1 << 22);
const files = readdirSync(logDir).map((name) => ({ descriptor: openSync(join(logDir, name), "r"), rest: "" }));
const queue = [];
let [freeMs, lookedMs] = [0, performance.now()];
setInterval(() => {
  const nowMs = performance.now();
  // Lines queue from the last look, so that a stall of this process does not use up its own time.
  freeMs = Math.max(freeMs, lookedMs);
  lookedMs = nowMs;
  for (const file of files) {
    const lines = (file.rest + buffer.toString("latin1", 0, readSync(file.descriptor, buffer))).split("\n");
    file.rest = lines.pop();
    for (const value of lines) {
      freeMs += 1000 / Number(limit);
      queue.push({ value, dueMs: freeMs + Number(delayMs) });
    }
  }
}, 2);

for (; ; await sleep(2)) {
  const nowMs = performance.now();
  const waiting = queue.findIndex(({ dueMs }) => dueMs > nowMs);
  const messages = queue.splice(0, Math.min(2000, waiting < 0 ? queue.length : waiting));
  if (messages.length > 0) await producer.send({ topic, acks: 1, messages });
}
