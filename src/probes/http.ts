import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { codeOf } from "../failure/failure.js";
import { formatBytes } from "../record/units.js";

const LIMIT_MS = 5000;
const MOST_BYTES = 8_000_000;

/** One URL, over a connection that is kept. It follows no redirect, so credentials go nowhere else. */
export class HttpEndpoint {
  private agent: Agent | undefined;

  constructor(
    private readonly url: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  /** With a `body` it posts. Node's `fetch` would cost a run several times the CPU and memory. */
  async text(signal?: AbortSignal, body?: string): Promise<string> {
    const client = this.url.startsWith("https:") ? await import("node:https") : { Agent, request };
    this.agent ??= new client.Agent({ keepAlive: true });
    signal?.throwIfAborted();
    const headers = { ...(body && { "content-type": "application/json" }), ...this.headers };
    const asking = client.request(this.url, { method: body ? "POST" : "GET", headers, agent: this.agent });
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      asking.destroy();
    }, LIMIT_MS).unref();
    try {
      const [response] = (await once(asking.on("error", () => {}).end(body), "response")) as [IncomingMessage];
      if (response.statusCode !== 200) throw new Error(`it answered with status ${response.statusCode}`);
      let text = "";
      for await (const chunk of response.setEncoding("utf8")) {
        text += chunk;
        if (text.length > MOST_BYTES) throw new Error(`its answer is over ${formatBytes(MOST_BYTES)}`);
      }
      return text;
    } catch (error) {
      asking.destroy();
      if (isLate) throw new Error(`it did not answer in ${LIMIT_MS / 1000} s`);
      throw codeOf(error) === "ECONNREFUSED" ? new Error("nothing listens there") : error;
    } finally {
      clearTimeout(timer);
    }
  }

  async json(signal?: AbortSignal, body?: unknown): Promise<unknown> {
    const text = await this.text(signal, body === undefined ? undefined : JSON.stringify(body));
    try {
      return JSON.parse(text.replace(/^\uFEFF/, ""));
    } catch {
      // The parser's own message would quote the answer.
      throw new Error("its answer is not JSON");
    }
  }

  /** Ends whatever is under way. It can be used again afterwards. */
  close(): void {
    this.agent?.destroy();
  }
}

export function basicLogin(user: string, password: string): Record<string, string> {
  return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
}
