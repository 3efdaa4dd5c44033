import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A loopback port for one test, which counts its connections and closes each. */
export async function listen(onConnection = () => {}) {
  const server = createServer((socket) => {
    listener.connections++;
    onConnection();
    socket.destroy();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const listener = { port: server.address().port, connections: 0 };
  return listener;
}
