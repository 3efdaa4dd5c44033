// A shipper with known faults. It decodes markers from their documented layout, and shares no code with Tailmark.
import { openSync, readdirSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kafka, logLevel, Partitioners } from "kafkajs";

const [logDir, brokers, topic, settings = "{}"] = process.argv.slice(2);
/** Rules are `[every, at]`, true of a line whose sequence number leaves `at` when divided by `every`. */
const {
  delayMs = 0,
  slow,
  slowMs,
  drop,
  dropFrom,
  duplicate,
  swap,
  damage,
  exclude,
  pidFile,
  exitAt,
  ignore,
} = JSON.parse(settings);
if (pidFile) writeFileSync(pidFile, String(process.pid));

const number = (letters) => [...letters].reduce((sum, letter) => sum * 16 + "bcdfghjklmnpqrst".indexOf(letter), 0);
const applies = (rule, sequence) => rule !== undefined && sequence % rule[0] === rule[1];

const producer = new Kafka({ brokers: brokers.split(","), logLevel: logLevel.NOTHING }).producer({
  createPartitioner: Partitioners.DefaultPartitioner,
});
await producer.connect();

let queue = [];
function take(file, line) {
  const send = (value, afterMs = delayMs) => queue.push({ dueMs: performance.now() + afterMs, key: file.name, value });
  const [, tag, digits] = /tmk_\w{12}(\w{2})(\w{10})/.exec(line) ?? [];
  if (exclude && line.includes(exclude)) return;
  if (!tag || number(tag) >= 254) return void send(line);
  const sequence = number(digits);
  if (sequence === exitAt) {
    console.error("ERROR the shipper ran out of luck");
    process.exit(7);
  }
  if (applies(drop, sequence) || sequence >= dropFrom) return;
  if (applies(damage, sequence)) return void send(line.replace(/(tmk_\w{30})\w/, "$1Z"));
  if (applies(swap, sequence)) {
    file.held = line;
    return;
  }
  send(line, applies(slow, sequence) ? slowMs : delayMs);
  if (applies(duplicate, sequence)) send(line);
  if (file.held) send(file.held);
  file.held = undefined;
}

const buffer = Buffer.alloc(1 << 20);
const files = readdirSync(logDir)
  .filter((name) => name !== ignore)
  .map((name) => ({ name, descriptor: openSync(join(logDir, name), "r"), rest: "" }));
setInterval(() => {
  for (const file of files) {
    const lines = (file.rest + buffer.toString("latin1", 0, readSync(file.descriptor, buffer))).split("\n");
    file.rest = lines.pop();
    for (const line of lines) take(file, line);
  }
}, 1);

for (; ; await sleep(1)) {
  const nowMs = performance.now();
  const messages = queue.filter(({ dueMs }) => dueMs <= nowMs);
  queue = queue.filter(({ dueMs }) => dueMs > nowMs);
  for (let at = 0; at < messages.length; at += 1000) {
    await producer.send({ topic, acks: 1, messages: messages.slice(at, at + 1000) });
  }
}
