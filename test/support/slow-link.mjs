// Usage: slow-link.mjs MS HOST FROM:TO... Passes each port on to another of HOST, MS later in each direction.
import { connect, createServer } from "node:net";

const [delayMs, host, ...routes] = process.argv.slice(2);
for (const [from, to] of routes.map((route) => route.split(":").map(Number))) {
  createServer({ noDelay: true }, (near) => {
    const far = connect({ host, port: to, noDelay: true });
    for (const [source, target] of [
      [near, far],
      [far, near],
    ]) {
      source.on("data", (bytes) => setTimeout(() => target.write(bytes), Number(delayMs)));
      source.on("error", () => {}).on("close", () => setTimeout(() => target.destroy(), Number(delayMs)));
    }
  }).listen(from, host);
}
