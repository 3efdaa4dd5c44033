import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../failure/failure.js";
import type { TokenLogin } from "./access.js";
import { reasonOf } from "./errors.js";

const PATIENCE_MS = 4000;
const RETRY_MS = 500;
const ASSUMED_LIFE_MS = 60_000;
/** Below the share of a session at which a link renews it, so that a renewal always gets a newer token. */
const FRESH_SHARE = 0.5;

interface Token {
  value: string;
  staleAtMs: number;
  expiresAtMs: number;
}

const tokens = new WeakMap<TokenLogin, { latest?: Token; next?: Promise<Token> }>();

/** One token serves all of a thread's connections, since issuers limit and bill their requests. */
export async function tokenFor(login: TokenLogin): Promise<string> {
  const kept = tokens.get(login) ?? {};
  tokens.set(login, kept);
  if (kept.latest && performance.now() < kept.latest.staleAtMs) return kept.latest.value;
  kept.next ??= obtain(login, kept.latest).finally(() => {
    kept.next = undefined;
  });
  kept.latest = await kept.next;
  return kept.latest.value;
}

/** An issuer that is briefly down ends nothing while the old token lasts. One that says no ends the run. */
async function obtain(login: TokenLogin, old: Token | undefined): Promise<Token> {
  const url = new URL(login.endpoint);
  const shown = `${url.protocol}//${url.host}${url.pathname}`;
  for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    try {
      if (url.protocol === "file:") return lasting((await readFile(url, "utf8")).trim(), 0);
      return await ask(login, shown);
    } catch (error) {
      if (error instanceof Failure) throw error;
      if (old && performance.now() + RETRY_MS < old.expiresAtMs) return old;
      if (performance.now() + RETRY_MS < deadline) continue;
      throw new Failure(
        "broken",
        `Cannot get a token from ${shown} for the login: ${reasonOf(error)}.\n` +
          "Check sasl.oauthbearer.token.endpoint.url in kafka.properties. A private authority for it goes in " +
          "https.ca.location, or in NODE_EXTRA_CA_CERTS.",
      );
    }
  }
}

/** OAuth's client credentials grant. No redirect is followed, as it would take the secret elsewhere. */
async function ask({ endpoint, endpointCa, clientId, clientSecret, scope }: TokenLogin, shown: string): Promise<Token> {
  const request = (/^https:/i.test(endpoint) ? httpsRequest : httpRequest)(endpoint, {
    method: "POST",
    auth: `${clientId}:${clientSecret}`,
    headers: { accept: "application/json", "content-type": "application/x-www-form-urlencoded" },
    ca: endpointCa,
    agent: false,
    timeout: PATIENCE_MS,
  });
  request
    .on("timeout", () => request.destroy(new Error(`it gave no answer in ${PATIENCE_MS / 1000} s`)))
    .on("error", () => {});
  request.end(String(new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) })));
  const [response] = (await once(request, "response")) as [IncomingMessage];
  const answer = Object(await json(response).catch(() => ({}))) as Record<string, unknown>;
  const status = response.statusCode!;
  if (status >= 500 || status === 429 || !response.complete) throw new Error(`it answered with status ${status}`);
  if (status === 200 && typeof answer.access_token === "string") {
    return lasting(answer.access_token, Number(answer.expires_in) * 1000 || ASSUMED_LIFE_MS);
  }
  // Only the standard's error code is shown: the rest of the answer may quote the secret.
  const code = /^(invalid|unauthorized|unsupported|access)_[a-z_]+$/.test(String(answer.error))
    ? `, ${answer.error}`
    : "";
  throw new Failure(
    "broken",
    `"${shown}" gave no token, but status ${status}${code}.\n` +
      "Check the endpoint, client id, client secret and scope in kafka.properties.",
  );
}

function lasting(value: string, lifeMs: number): Token {
  const nowMs = performance.now();
  return { value, staleAtMs: nowMs + lifeMs * FRESH_SHARE, expiresAtMs: nowMs + lifeMs };
}
