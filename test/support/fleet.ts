import { once } from "node:events";
import { connect, createServer } from "node:net";
import getPort from "get-port";
import { onTestFinished } from "vitest";

export const TOKEN = { TAILMARK_TOKEN: "a-token-for-these-tests" };

/** `measure` on a free port of loopback, and a way to start generators that join it. */
export async function startFleet(space, scenario, generators, args = []) {
  const path = space.write("fleet.yaml", scenario);
  const port = await getPort({ host: "127.0.0.1" });
  const measure = space.start(
    ["measure", path, "--listen", String(port), "--generators", String(generators), "--json", ...args],
    TOKEN,
  );
  const generate = (name, { via = port, more = [], env = TOKEN } = {}) =>
    space.start(["generate", path, "--join", `127.0.0.1:${via}`, "--name", name, ...more], env);
  return { measure, generate, port };
}

/** Passes connections on to a port, keeps a copy of their bytes, and can be cut. */
export async function relayTo(port) {
  const sockets = new Set();
  const relay = { seen: [], isCut: false };
  const server = createServer((near) => {
    if (relay.isCut) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("data", (bytes) => relay.seen.push(bytes)).pipe(to);
      from.on("error", () => {}).on("close", () => to.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    relay.isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    server.close();
  });
  return Object.assign(relay, { port: server.address().port, cut });
}
