import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import type { Security, Tls, TokenLogin } from "../kafka/access.js";
import { reasonOf } from "../kafka/errors.js";
import { parseJaas } from "../kafka/jaas.js";
import { identityOf, type KeyStore, openKeyStore } from "../kafka/key-stores.js";
import { secureContextOf } from "../kafka/socket.js";
import { formatBytes } from "../record/units.js";
import type { ClientProperties } from "./client-properties.js";

const PROTOCOLS = ["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"];
const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"] as const;
const MOST_STORE_BYTES = 5_000_000;

/** One option of `sasl.jaas.config`: the first of `names` that it has. */
type JaasOption = (...names: string[]) => string | undefined;

/** Takes Java's keys and librdkafka's alike. No error quotes a secret. */
export function compileSecurity(properties: ClientProperties): Security {
  const protocol = properties.get("security.protocol")?.toUpperCase() ?? "PLAINTEXT";
  if (!PROTOCOLS.includes(protocol))
    throw new Error(`security.protocol=${protocol.split(/\s/)[0]} is not known. ${suggest(protocol, PROTOCOLS)}`);
  return {
    ...(protocol.startsWith("SASL") && { sasl: compileLogin(properties) }),
    ...(protocol.endsWith("SSL") && { tls: compileTls(properties) }),
  };
}

function compileTls(properties: ClientProperties): Tls {
  const trustKeys = ["ssl.truststore.certificates", "ssl.truststore.location", "ssl.ca.pem", "ssl.ca.location"];
  const trustKey = trustKeys.find((key) => properties.get(key));
  const hostCheck = "ssl.endpoint.identification.algorithm";
  const tls = {
    ca:
      trustKey &&
      authorities(properties, trustKey, properties.get(trustKey), properties.get("ssl.truststore.password")),
    identity: compileIdentity(properties),
    verifyChain: !/^(false|f|0)$/i.test(properties.get("enable.ssl.certificate.verification") ?? ""),
    verifyHost: properties.raw(hostCheck) === undefined || !/^(none)?$/i.test(properties.get(hostCheck) ?? ""),
  } as Tls;
  about("The client certificate", () => secureContextOf(tls));
  return tls;
}

function authorities(
  properties: ClientProperties,
  key: string,
  value?: string,
  password?: string,
): string[] | undefined {
  // librdkafka's word for the system's authorities.
  if (value === undefined || value === "probe") return undefined;
  return about(key, () => {
    const { certificates } = readStore(properties, key, value, password);
    if (certificates.length === 0) throw new Error("it holds no certificate");
    return certificates.map(String);
  });
}

function compileIdentity(properties: ClientProperties): Tls["identity"] {
  const given = (...keys: string[]): string[] => keys.filter((key) => properties.get(key)).slice(0, 1);
  const keys = [
    ...given("ssl.keystore.key", "ssl.key.pem", "ssl.key.location", "ssl.keystore.location"),
    ...given("ssl.keystore.certificate.chain", "ssl.certificate.pem", "ssl.certificate.location"),
  ];
  if (keys.length === 0) return undefined;
  const [storePassword, keyPassword] = [properties.get("ssl.keystore.password"), properties.get("ssl.key.password")];
  const stores = keys.map((key) => about(key, () => readStore(properties, key, properties.get(key)!, storePassword)));
  return about(keys[0]!, () => identityOf(merged(stores), keyPassword));
}

function readStore(properties: ClientProperties, key: string, value: string, password?: string): KeyStore {
  if (!key.endsWith(".location")) return openKeyStore(Buffer.from(value), password);
  if (value.includes("-----BEGIN")) throw new Error("it must name a file, and holds PEM text instead");
  const path = properties.locate(value);
  const read = (file: string): Buffer => {
    if (statSync(file).size > MOST_STORE_BYTES) throw new Error(`it is over ${formatBytes(MOST_STORE_BYTES)}`);
    return readFileSync(file);
  };
  try {
    if (statSync(path).isFile()) return openKeyStore(read(path), password);
    const files = readdirSync(path).filter((name) => /\.(pem|crt|\d+)$/i.test(name));
    return merged(files.map((name) => openKeyStore(read(join(path, name)), password)));
  } catch (error) {
    throw codeOf(error) === "ENOENT" ? new Error(`there is no file ${path}`) : error;
  }
}

function merged(stores: KeyStore[]): KeyStore {
  return { certificates: stores.flatMap((store) => store.certificates), keys: stores.flatMap((store) => store.keys) };
}

function about<T>(subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(`${subject} cannot be used: ${codeOf(error) ? reasonOf(error) : messageOf(error)}.`);
  }
}

function compileLogin(properties: ClientProperties): Security["sasl"] {
  const named = properties.get("sasl.mechanism", "sasl.mechanisms")?.toUpperCase();
  const mechanism = MECHANISMS.find((each) => each === named);
  if (!mechanism) {
    const cause =
      named === undefined
        ? "sasl.mechanism is missing, which to Kafka means Kerberos (GSSAPI), and Tailmark cannot log in with Kerberos."
        : `Tailmark cannot log in with ${named === "GSSAPI" ? "Kerberos (GSSAPI)" : named.split(/\s/)[0]}.`;
    throw new Error(`${cause} Use ${MECHANISMS.join(", ")} or a client certificate.`);
  }
  const options = jaasOptions(properties);
  const option: JaasOption = (...names) => {
    const name = names.find((each) => options.has(each));
    return name && options.get(name)!();
  };
  if (mechanism === "OAUTHBEARER") return compileTokenLogin(properties, option, [...options.keys()]);
  if (option("tokenauth") === "true")
    throw new Error("Tailmark cannot log in with a delegation token. Use a SCRAM user.");
  const username = option("username") ?? properties.get("sasl.username");
  const password = option("password") ?? properties.get("sasl.password");
  if (!username || !password) {
    throw new Error(
      `${mechanism} needs a user name and a password. Set sasl.username and sasl.password, or sasl.jaas.config, ` +
        "ending each of its lines but the last with a backslash.",
    );
  }
  return { mechanism, username, password };
}

/** References are filled in after parsing, so that a quote in a password from the environment stays part of it. */
function jaasOptions(properties: ClientProperties): Map<string, () => string> {
  const written = properties.raw("sasl.jaas.config");
  if (!written) return new Map();
  const isWholeReference = written.startsWith("${");
  const { options } = parseJaas(isWholeReference ? properties.get("sasl.jaas.config")! : written);
  return new Map(
    Array.from(options, ([name, value]) => [
      name,
      () => (isWholeReference ? value : properties.resolve(`sasl.jaas.config's ${name}`, value)),
    ]),
  );
}

/** The names that start with `oauth.` are those of Strimzi's login handler. */
function compileTokenLogin(properties: ClientProperties, option: JaasOption, optionNames: string[]): TokenLogin {
  const get = (...names: string[]): string | undefined =>
    properties.get(...names.map((name) => `sasl.oauthbearer.${name}`));
  const endpoint = get("token.endpoint.url") ?? option("oauth.token.endpoint.uri") ?? "";
  if (!/^(https?|file):/i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new Error(
      "OAUTHBEARER needs sasl.oauthbearer.token.endpoint.url: an https address, or a file: one that holds a token. " +
        "Tailmark cannot run a login callback class.",
    );
  }
  const clientId = get("client.credentials.client.id", "client.id") ?? option("clientId", "oauth.client.id");
  const clientSecret =
    get("client.credentials.client.secret", "client.secret") ?? option("clientSecret", "oauth.client.secret");
  if (!/^file:/i.test(endpoint) && !(clientId && clientSecret)) {
    throw new Error(
      "OAUTHBEARER needs a client id and secret. Set clientId and clientSecret in sasl.jaas.config, or " +
        "sasl.oauthbearer.client.id and sasl.oauthbearer.client.secret.",
    );
  }
  const encode = (text?: string): string | undefined =>
    text && get("header.urlencode") === "true" ? encodeURIComponent(text) : text;
  const extensions = [
    ...Array.from(get("extensions")?.matchAll(/(\w+)=([^,]*)/g) ?? [], (match) => match.slice(1)),
    ...optionNames
      .filter((name) => name.startsWith("extension_"))
      .map((name) => [name.replace("extension_", ""), option(name)]),
  ];
  const store = option("ssl.truststore.location", "oauth.ssl.truststore.location");
  const storePassword = option("ssl.truststore.password", "oauth.ssl.truststore.password");
  return {
    mechanism: "OAUTHBEARER",
    endpoint,
    endpointCa:
      authorities(properties, "sasl.jaas.config's ssl.truststore.location", store, storePassword) ??
      authorities(properties, "https.ca.location", properties.get("https.ca.location")),
    clientId: encode(clientId),
    clientSecret: encode(clientSecret),
    scope: get("scope") ?? option("scope", "oauth.scope"),
    extensions: Object.fromEntries(extensions),
  };
}
