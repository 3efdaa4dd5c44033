import type { HttpEndpoint } from "./http.js";

export type JmxRequest =
  | { type: "read"; mbean: string; attribute: string[] | string; path?: string; config?: { ignoreErrors: "true" } }
  | { type: "exec"; mbean: string; operation: string; arguments: unknown[] };

/** Each request's value, or undefined where the JVM has no such thing. */
export async function askJolokia(
  endpoint: HttpEndpoint,
  requests: JmxRequest[],
  signal?: AbortSignal,
): Promise<unknown[]> {
  const answers = await endpoint.json(signal, requests);
  if (!Array.isArray(answers) || answers.length !== requests.length) {
    const status = (answers as { status?: unknown } | null)?.status;
    throw new Error(typeof status === "number" ? `it refused, with status ${status}` : "its answer is not Jolokia's");
  }
  return answers.map((answer) => (answer?.status === 200 ? answer.value : undefined));
}

/** Flume writes its numbers as strings, and an idle average is null. */
export function numberIn(value: unknown): number {
  const isNumeric = typeof value === "number" || typeof value === "boolean" || (typeof value === "string" && value);
  return isNumeric ? Number(value) : Number.NaN;
}
