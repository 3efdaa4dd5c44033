import { connect, isIP, type OnReadOpts, type Socket } from "node:net";
import { type ConnectionOptions, connect as connectTls, createSecureContext, type SecureContext } from "node:tls";
import { codeOf, Failure } from "../failure/failure.js";
import { type Address, formatAddress, type Tls } from "./access.js";
import { reasonOf } from "./errors.js";

/** Parsing a trust store takes milliseconds, on a thread that stamps arrivals. */
const contexts = new WeakMap<Tls, SecureContext>();

export function secureContextOf(tls: Tls): SecureContext {
  // Java trusts whatever its store holds, be it a root, an intermediate or the broker's own certificate.
  return contexts.getOrInsertComputed(tls, () =>
    createSecureContext({ ca: tls.ca, ...tls.identity, allowPartialTrustChain: true }),
  );
}

/** With or without TLS, what arrives goes straight into the buffer that `onread` gives. */
export function openSocket({ host, port }: Address, tls: Tls | undefined, onread: OnReadOpts): Socket {
  if (!tls) return connect({ host, port, noDelay: true, onread });
  const options: ConnectionOptions & { onread: OnReadOpts } = {
    host,
    port,
    onread,
    // Hosted clusters route by this name. The standard forbids an address in it.
    servername: isIP(host) ? undefined : host,
    secureContext: secureContextOf(tls),
    rejectUnauthorized: tls.verifyChain,
    ...(!tls.verifyHost && { checkServerIdentity: () => undefined }),
  };
  return connectTls(options).setNoDelay(true);
}

const OURS_REFUSED = /ALERT_(BAD_CERTIFICATE|UNSUPPORTED_CERTIFICATE|CERTIFICATE_|UNKNOWN_CA)/;
const THEIRS_OUT_OF_DATE = /^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/;
const THEIRS_UNTRUSTED = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER|VERIFY)|^CERT_|^INVALID_(CA|PURPOSE)$/;

/** The cause and remedy, if either side has rejected the other's certificate. */
export function certificateFailure(error: unknown, address: Address, tls: Tls): Failure | undefined {
  const code = codeOf(error) ?? "";
  const certificate = `The certificate of ${formatAddress(address)}`;
  if (OURS_REFUSED.test(code)) return clientCertificateFailure(address, tls);
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    const { cert } = error as { cert?: { subjectaltname?: string; subject?: { CN?: string } } };
    return new Failure(
      "broken",
      `${certificate} is for ${cert?.subjectaltname ?? cert?.subject?.CN ?? "another host"}, not for ${address.host}.\n` +
        "Use a name that it has. Or skip the host name check, with an empty ssl.endpoint.identification.algorithm " +
        "(none, for librdkafka) in kafka.properties.",
    );
  }
  if (THEIRS_OUT_OF_DATE.test(code)) {
    const remedy = "Check this machine's clock, or ask the cluster's owner to renew it.";
    return new Failure("broken", `${certificate} is out of date: ${reasonOf(error)}.\n${remedy}`);
  }
  if (!THEIRS_UNTRUSTED.test(code)) return undefined;
  return new Failure(
    "broken",
    `${certificate} is not trusted: ${reasonOf(error)}.\n` +
      "In kafka.properties, point ssl.truststore.location or ssl.ca.location at the authority that signed it.",
  );
}

export function clientCertificateFailure(address: Address, { identity }: Tls): Failure {
  return new Failure(
    "broken",
    identity
      ? `${formatAddress(address)} refused the client certificate.\n` +
          "Check that the one in kafka.properties has not expired, and that the cluster trusts its authority."
      : `${formatAddress(address)} wants a client certificate.\n` +
          "In kafka.properties, set ssl.keystore.location, or ssl.certificate.location and ssl.key.location.",
  );
}
