import { execFile } from "node:child_process";
import { createPrivateKey } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import jks from "jks-js";

export const STORE_PASSWORD = "st0re-s3cret";
export const KEY_PASSWORD = "k3y-s3cret";

/**
 * Makes these in `dir`, as people make them. The broker's certificate is for 127.0.0.1 alone. The RSA client's is
 * signed by an intermediate that the broker does not know, so it is accepted only with its chain.
 */
export async function makeCertificates(dir) {
  const program = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", "keytool") : "keytool";
  const keytool = (args) =>
    promisify(execFile)(program, ["-J-XX:TieredStopAtLevel=1", "-noprompt", ...args.split(" ")], { cwd: dir });
  const store = (name) =>
    `-keystore ${name} -storepass ${STORE_PASSWORD} -storetype ${name.endsWith("jks") ? "JKS" : "PKCS12"}`;
  const pair = (alias, options, name = "all.jks") =>
    keytool(`-genkeypair -alias ${alias} -keypass ${STORE_PASSWORD} -validity 2 ${options} ${store(name)}`);
  const stranger = pair("stranger", "-dname CN=reader -keyalg EC", "stranger.p12");
  await pair("ca", "-dname CN=ca -keyalg EC -ext bc:c");
  await pair("middle", "-dname CN=middle -keyalg EC -ext bc:c -signer ca");
  await pair("broker", "-dname CN=broker -keyalg EC -ext san=ip:127.0.0.1 -signer ca");
  await pair("rsa", "-dname CN=reader -keyalg RSA -keysize 2048 -signer middle");

  const all = jks.toPem(readFileSync(join(dir, "all.jks")), STORE_PASSWORD);
  const encrypted = (type) =>
    createPrivateKey(all.rsa.key).export({ type, format: "pem", cipher: "aes-256-cbc", passphrase: KEY_PASSWORD });
  const pem = {
    "ca.pem": all.ca.cert,
    "broker.pem": all.broker.key + all.broker.cert,
    "client.crt": all.rsa.cert,
    "client.key": all.rsa.key,
    "client-pkcs8.key": encrypted("pkcs8"),
    "client-pkcs1.key": encrypted("pkcs1"),
    "client.pem": encrypted("pkcs8") + all.rsa.cert,
  };
  for (const [name, text] of Object.entries(pem)) writeFileSync(join(dir, name), text);

  const copy = (alias, name, more = "") =>
    keytool(
      `-importkeystore -srckeystore all.jks -srcstorepass ${STORE_PASSWORD} -srcalias ${alias} ` +
        `${store(name).replaceAll(/-(?=keystore|store)/g, "-dest")} ${more}`.trim(),
    );
  await Promise.all([
    stranger,
    copy("rsa", "client.jks", `-destkeypass ${KEY_PASSWORD}`),
    copy("rsa", "client-java8.p12", "-J-Dkeystore.pkcs12.legacy"),
    copy("broker", "client-ec.p12"),
    ...["trust.jks", "trust.p12"].map((name) => keytool(`-importcert -alias ca -file ca.pem ${store(name)}`)),
  ]);
  return pem;
}
