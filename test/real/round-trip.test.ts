import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { expect, onTestFinished, test } from "vitest";
import { startDelay } from "#dist/stack/broker-delay.js";

async function listening(onConnection) {
  const server = createServer({ allowHalfOpen: true }, onConnection).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { host: "127.0.0.1", port: server.address().port };
}

const fail = (failure) => expect.unreachable(failure.message);

test("bytes come back whole and in order, no sooner than the round trip, and the end comes after them", async () => {
  await using delay = startDelay(100, fail);
  const client = connect(await delay.api.frontFor(await listening((socket) => socket.pipe(socket))));
  const sent = randomBytes(40e6);
  const beganMs = performance.now();
  const firstMs = once(client, "readable").then(() => performance.now() - beganMs);
  expect((await buffer(client.end(sent))).equals(sent)).toBe(true);
  expect(await firstMs).toBeGreaterThan(99);
});

test("a broker that does not read holds up the sender, instead of filling the harness's memory", async () => {
  await using delay = startDelay(2, fail);
  const client = connect(await delay.api.frontFor(await listening(() => {}))).on("error", () => {});
  const isTaken = new Promise((resolve) => client.write(Buffer.alloc(128e6), () => resolve(true)));
  expect(await Promise.race([isTaken, sleep(700, false)])).toBe(false);
  client.destroy();
});

test("a broker that is down closes the connection", async () => {
  await using delay = startDelay(2, fail);
  const client = connect(await delay.api.frontFor({ host: "127.0.0.1", port: await getPort() }));
  expect(await buffer(client)).toHaveLength(0);
});
