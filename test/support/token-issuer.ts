import { once } from "node:events";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const CLIENT_SECRET = "cl13nt-s3cret";

/** Unsigned, as a broker's built-in validator takes them. */
export function tokenFor(lifeSeconds) {
  const now = Date.now() / 1000;
  const parts = [{ alg: "none" }, { sub: "reader", iat: now - 120, exp: now + lifeSeconds }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.`;
}

/** An OAuth token endpoint on loopback. Its fields can be changed while it runs. */
export async function tokenIssuer(pem, settings = {}) {
  const issuer = { lifeSeconds: 60, delayMs: 0, isDown: false, requests: [], ...settings };
  const server = createServer({ key: pem["broker.pem"], cert: pem["broker.pem"] }, async (request, response) => {
    issuer.requests.push(await text(request));
    const login = atob(request.headers.authorization.slice("Basic ".length));
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (issuer.isDown) return answer(503, {});
    if (login !== `bench:${CLIENT_SECRET}`) return answer(401, { error: "invalid_client", error_description: login });
    const { lifeSeconds, delayMs } = issuer;
    setTimeout(() => answer(200, { access_token: tokenFor(lifeSeconds), expires_in: lifeSeconds }), delayMs);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return Object.assign(issuer, { url: `https://127.0.0.1:${server.address().port}/token` });
}

export function tokenFile({ dir, address }, url, secret = CLIENT_SECRET) {
  return `bootstrap.servers=${address("LOGIN")}
security.protocol=SASL_SSL
ssl.ca.location=${dir}/ca.pem
https.ca.location=${dir}/ca.pem
sasl.mechanisms=OAUTHBEARER
sasl.oauthbearer.method=oidc
sasl.oauthbearer.token.endpoint.url=${url}
sasl.oauthbearer.client.id=bench
sasl.oauthbearer.client.secret=${secret}
`;
}
