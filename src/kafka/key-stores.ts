import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { createRequire } from "node:module";
import type { Tls } from "./access.js";

const require = createRequire(import.meta.url);

const JKS_MAGIC = "feedfeed";
const JCEKS_MAGIC = "cececece";
const DER_SEQUENCE = "30";
const PEM_BLOCK = /-----BEGIN ([A-Z\d ]+)-----((?:[^-]|-(?!----))*)-----END \1-----/g;

export interface KeyStore {
  certificates: X509Certificate[];
  /** Decrypted only when asked for: a trust store may hold keys whose password nobody gave. */
  keys: ((password: string | undefined) => KeyObject)[];
}

/** Goes by the content, since a file named `.jks` is often PKCS12. Errors never quote the content. */
export function openKeyStore(bytes: Buffer, password: string | undefined): KeyStore {
  const magic = bytes.toString("hex", 0, 4);
  if (magic === JKS_MAGIC) return openJks(bytes, password);
  if (magic === JCEKS_MAGIC) throw new Error("it is a JCEKS store. Convert it to PKCS12 with keytool -importkeystore");
  if (bytes.includes("-----BEGIN ")) return openPem(bytes.toString("latin1"));
  if (magic.startsWith(DER_SEQUENCE)) return openDer(bytes, password);
  throw new Error("it is not JKS, PKCS12 or PEM");
}

/** The first key, with its certificate and then each issuer in turn, as TLS wants them. */
export function identityOf({ certificates, keys }: KeyStore, password: string | undefined): Tls["identity"] {
  if (!keys[0]) throw new Error("it holds no private key");
  const key = orSay(() => keys[0]!(password), "its key does not open. Check ssl.key.password");
  const chain: X509Certificate[] = [];
  let next = certificates.find((each) => each.checkPrivateKey(key));
  if (!next) throw new Error("its key belongs to none of the certificates given");
  while (next && !chain.includes(next)) {
    const issued: X509Certificate = next;
    chain.push(issued);
    next = certificates.find((each) => issued.checkIssued(each));
  }
  return { key: key.export({ type: "pkcs8", format: "pem" }) as string, cert: chain.join("") };
}

function orSay<T>(work: () => T, problem: string): T {
  try {
    return work();
  } catch {
    throw new Error(problem);
  }
}

const UNOPENED = "its password is wrong or missing, or the file is damaged";

function openJks(bytes: Buffer, password = ""): KeyStore {
  const { parseJks, decrypt } = require("jks-js") as typeof import("jks-js");
  const entries = orSay(() => parseJks(bytes, password), UNOPENED);
  return {
    certificates: entries
      .flatMap((entry) => ("chain" in entry ? entry.chain : [entry.cert]))
      .map(({ value }) => new X509Certificate(value)),
    keys: entries
      .filter((entry) => "chain" in entry)
      .map((entry) => (keyPassword) => createPrivateKey(decrypt(entry.protectedPrivateKey, keyPassword ?? password))),
  };
}

/** A property's value has lost its line breaks, or has them as `\n`, so each block is laid out again. */
function openPem(text: string): KeyStore {
  const blocks = Array.from(text.replace(/\\[nr]/g, "\n").matchAll(PEM_BLOCK), ([, label = "", body = ""]) => {
    const [headers = ""] = /^\s*Proc-Type:\s*\S+\s+DEK-Info:\s*\S+/.exec(body) ?? [];
    const head = headers && `${headers.trim().replace(/\s+DEK/, "\nDEK")}\n\n`;
    const lines = body
      .slice(headers.length)
      .replace(/\s/g, "")
      .replace(/.{1,64}/g, "$&\n");
    return { label, pem: `-----BEGIN ${label}-----\n${head}${lines}-----END ${label}-----\n` };
  });
  return {
    certificates: blocks
      .filter(({ label }) => label.endsWith("CERTIFICATE"))
      .map(({ pem }) => orSay(() => new X509Certificate(pem), "a certificate in it is damaged")),
    keys: blocks
      .filter(({ label }) => label.endsWith("PRIVATE KEY"))
      .map(
        ({ pem }) =>
          (passphrase) =>
            createPrivateKey({ key: pem, passphrase: passphrase ?? "" }),
      ),
  };
}

interface Bag {
  type: string;
  /** Forge parses what is RSA, and leaves the rest in `asn1`. */
  cert?: object | null;
  key?: object | null;
  asn1?: object;
}

/** Node reads PKCS12 too, but not one that holds only certificates, nor one with the ciphers of Java 8. */
function openDer(bytes: Buffer, password = ""): KeyStore {
  const { asn1, pki, pkcs12 } = require("node-forge");
  const der = (tree: unknown): Buffer => Buffer.from(asn1.toDer(tree).getBytes(), "latin1");
  const tree = orSay(() => asn1.fromDer(bytes.toString("latin1")), "it is damaged, or is not JKS, PKCS12 or PEM");
  // PKCS12 starts with its version, and a bare certificate with a sequence.
  if (tree.value[0]?.type !== asn1.Type.INTEGER) {
    return { certificates: [orSay(() => new X509Certificate(bytes), "it is not JKS, PKCS12 or PEM")], keys: [] };
  }
  const contents: { safeBags: Bag[] }[] = orSay(() => pkcs12.pkcs12FromAsn1(tree, password).safeContents, UNOPENED);
  const bags = contents.flatMap(({ safeBags }) => safeBags);
  return {
    certificates: bags
      .filter(({ type }) => type === pki.oids.certBag)
      .map((bag) => new X509Certificate(der(bag.cert ? pki.certificateToAsn1(bag.cert) : bag.asn1))),
    keys: bags
      .filter(({ type }) => type !== pki.oids.certBag)
      .map((bag) => () => {
        const info = bag.key ? pki.wrapRsaPrivateKey(pki.privateKeyToAsn1(bag.key)) : bag.asn1;
        return createPrivateKey({ key: der(info), format: "der", type: "pkcs8" });
      }),
  };
}
