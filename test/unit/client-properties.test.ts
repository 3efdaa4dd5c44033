import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { parseJaas } from "../../src/kafka/jaas.js";
import { Secrets } from "../../src/record/secrets.js";
import { brokerDiskBytes } from "../../src/run/broker-disk.js";
import { loadPlan } from "../../src/scenario/compile.js";

const dir = mkdtempSync(join(tmpdir(), "properties-"));
afterAll(() => rmSync(dir, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function plan(kafka) {
  const load = { phases: [{ name: "steady", rate: 1, duration: "1s" }] };
  writeFileSync(join(dir, "s.yaml"), JSON.stringify({ load, pipeline: { command: ["true"] }, kafka }));
  return loadPlan(join(dir, "s.yaml"));
}

function planWith(properties, more = {}) {
  writeFileSync(join(dir, "client.properties"), properties);
  return plan({ properties: "client.properties", topic: "logs", ...more });
}

const SASL = "bootstrap.servers=a:1\nsecurity.protocol=SASL_PLAINTEXT\n";
const PLAIN = `${SASL}sasl.mechanism=PLAIN\n`;
const loginOf = (properties) => planWith(properties).kafka.access.sasl;
const reference = (text) => `\${${text}}`;

test("JAAS gives back any value that was quoted, in either style", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.constantFrom('"', "'"), (value, quote) => {
      const quoted = quote + value.replace(/["'\\]/g, "\\$&") + quote;
      expect(parseJaas(`a.B required password=${quoted} serviceName=x;`).options.get("password")).toBe(value);
    }),
  );
});

test("a backslash is an escape in Java's file, and a character in librdkafka's", () => {
  expect(loginOf(`${PLAIN}sasl.jaas.config=a.B required username="u" password="a\\\\\\\\b";`).password).toBe("a\\b");
  expect(loginOf(`${PLAIN}sasl.password=a\\b\\\nsasl.username=u`)).toMatchObject({ password: "a\\b\\", username: "u" });
});

test("a file saved on Windows reads the same", () => {
  const text = `${PLAIN}\n# ours\nsasl.jaas.config=a.B required \\\n  username="u" \\\n  password="pé";  \n`;
  const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  for (const bytes of [text, saved, Buffer.from(saved, "utf16le")]) {
    expect(loginOf(bytes)).toEqual({ mechanism: "PLAIN", username: "u", password: "pé" });
  }
});

test("a secret can come from the environment, a file or a folder, and stays text", () => {
  const secret = `x" username="${reference("HOME")}`;
  vi.stubEnv("LOGIN", secret);
  vi.stubEnv("WHOLE", `a.B required username="u" password='${secret}';`);
  writeFileSync(join(dir, "vault.properties"), `login=${secret}`);
  mkdirSync(join(dir, "mounted"), { recursive: true });
  writeFileSync(join(dir, "mounted/login"), `${secret}\n`);
  const forms = ["LOGIN", "env:LOGIN", "file:vault.properties:login", "dir:mounted:login"];
  for (const jaas of [
    reference("WHOLE"),
    ...forms.map((form) => `a.B required username="u" password="${reference(form)}";`),
  ]) {
    expect(loginOf(`${PLAIN}sasl.jaas.config=${jaas}`)).toMatchObject({ username: "u", password: secret });
  }
});

test("the plan teaches every password, and the stored scenario holds none", () => {
  const compiled = planWith(
    `${SASL.replace("PLAINTEXT", "SSL")}sasl.mechanism=PLAIN\nsasl.username=u\nsasl.password=hunter22`,
  );
  expect(new Secrets().learn(compiled).mask("it said hunter22")).toBe("it said ***");
  expect(JSON.stringify(compiled.scenario)).not.toContain("hunter22");
});

test("kafka.brokers wins over the file's own, whose port may be left out", () => {
  const file = "metadata.broker.list=a, SSL://[::1]:2,";
  expect(planWith(file).kafka.access).toEqual({
    brokers: [
      { host: "a", port: 9092 },
      { host: "::1", port: 2 },
    ],
  });
  expect(planWith(file, { brokers: "c:3" }).kafka.access.brokers).toEqual([{ host: "c", port: 3 }]);
});

test.each([
  [`${SASL}sasl.mechanism=GSSAPI`, "cannot log in with Kerberos"],
  [SASL, "sasl.mechanism is missing, which to Kafka means Kerberos"],
  [`${SASL}sasl.mechanism=AWS_MSK_IAM`, "cannot log in with AWS_MSK_IAM"],
  [`${SASL}sasl.mechanism=OAUTHBEARER`, "needs sasl.oauthbearer.token.endpoint.url"],
  [PLAIN, "needs a user name and a password"],
  [`${PLAIN}sasl.jaas.config=a.B required username="u" password="hunter2`, "sasl.jaas.config cannot be read"],
  [`${PLAIN}sasl.jaas.config=a.B required username="u"\n password="hunter2";`, "but the last with a backslash"],
  [`${PLAIN}sasl.username=u\nsasl.password=${reference("NO_SUCH_NAME")}`, "variable NO_SUCH_NAME, which is not set"],
  [`${PLAIN}sasl.username=u\nsasl.password=${reference("vault:a:b")}`, "other than env, file and dir"],
  [Buffer.from(`${PLAIN}sasl.username=u\nsasl.password=hunter2é`, "latin1"), "Save the file as UTF-8"],
  ["bootstrap.servers=a:1\nsecurity.protocol=SASL-SSL", 'Did you mean "SASL_SSL"'],
  ["bootstrap.servers=a:1\nsecurity.protocol=SSL\nssl.ca.location=gone.pem", "there is no file"],
  ["bootstrap.servers=a:1\nsecurity.protocol=SSL\nssl.ca.location=s.yaml", "not JKS, PKCS12 or PEM"],
  ["bootstrap.servers=u:hunter2@a:1", "takes no user or password"],
  ["acks=all", "bootstrap.servers is missing"],
])("a bad file is refused without quoting a secret: %#", (properties, expected) => {
  expect(() => planWith(properties)).toThrow(expected);
  expect(() => planWith(properties)).not.toThrow("hunter2");
});

test("our own cluster has a copy on each node, up to three, and each copy takes disk", () => {
  const [one, five] = [plan({}).kafka, plan({ nodes: 5 }).kafka];
  expect([one.replicas, five.replicas]).toEqual([1, 3]);
  expect(brokerDiskBytes(five, 1e9)).toBeGreaterThanOrEqual(3 * brokerDiskBytes(one, 1e9));
  expect(() => plan({ replicas: 2 })).toThrow("Set kafka.nodes to 2 or more");
  expect(() => plan({ config: { "min.insync.replicas": 2 } })).toThrow("is above kafka.replicas");
  expect(() => plan({ brokers: "a:1", topic: "t", roundTrip: "5ms" })).toThrow("is for a broker that Tailmark starts");
});
