import { expect, test } from "vitest";
import { Secrets } from "../../src/record/secrets.js";

const SECRET = "hunter2-Zq";
const masked = (data) => new Secrets().learn(data).mask(data);

test.each([
  `a.sinks.k.kafka.producer.ssl.truststore.password = ${SECRET}`,
  `a.sinks.k.keystore-password: two words ${SECRET}`,
  `ssl.key.password=first\\\n   ${SECRET}`,
  `# old.password = ${SECRET}`,
  `sasl.jaas.config = x.PlainLoginModule required \\\n  username="me" \\\n  password="${SECRET}";`,
  `sasl.jaas.config=x.ScramLoginModule required username='me' password='${SECRET}';`,
  `{"config": "username=\\"me\\" password=\\"${SECRET}\\";"}`,
  `{"clientSecret": "${SECRET}"}`,
  `confParam=["sasl.password=${SECRET}"]`,
  `ssl_key_password => "${SECRET}"`,
  `config("sasl.password" => "${SECRET}")`,
  `    rdkafka.sasl.password ${SECRET}`,
  `brokers = kafka://me:${SECRET}@localhost:9092`,
  `header: Authorization: Bearer ${SECRET}`,
  `-----BEGIN PRIVATE KEY-----\n${SECRET}\n-----END PRIVATE KEY-----`,
  ["shipper", "--password", SECRET],
  ["shipper", `--api-key=${SECRET}`],
  ["curl", "-u", `me:${SECRET}`],
  ["sh", "-c", `PGPASSWORD=${SECRET} shipper --token ${SECRET}`],
  [`-Djavax.net.ssl.keyStorePassword=${SECRET}`],
  { env: { AWS_SECRET_ACCESS_KEY: SECRET } },
  { env: { DB_PASS: SECRET } },
])("%j is masked", (data) => {
  expect(JSON.stringify(masked([data]))).not.toContain(SECRET);
  expect(JSON.stringify(masked([data]))).toContain("***");
});

test("a secret is masked wherever else it turns up", () => {
  const secrets = new Secrets().learn({ config: `password = ${SECRET}` });
  expect(secrets.mask({ vars: { word: SECRET }, log: `login with ${SECRET} failed` })).toEqual({
    vars: { word: "***" },
    log: "login with *** failed",
  });
});

test("a short password is masked beside its key, and nowhere else", () => {
  expect(masked("password = 1\nbatch = 1")).toBe("password = ***\nbatch = 1");
});

test("settings that only sound secret are kept, so that a change in them shows", () => {
  const config = [
    "key.serializer = org.example.Bytes",
    "ssl.key.location = client.pem",
    "keystore.passwordFile = secret.txt",
    "sasl.oauthbearer.token.endpoint.url = https://localhost/token",
    "ssl.client.auth = required",
    "password = {{word}}",
    "# A basic agent. Pass the lines through memory.",
    "# Token bucket settings",
    "required = 1",
  ].join("\n");
  expect(masked(config)).toBe(config);
});

test("a password that is a word of the config's own names is masked beside its key, and spoils nothing else", () => {
  const config = "a.sinks.k.type = org.apache.flume.sink.kafka.KafkaSink\na.sinks.k.password = kafka\n";
  expect(new Secrets().learn([config, { KAFKA_PASSWORD: "kafka" }]).mask(config)).toBe(
    config.replace("= kafka", "= ***"),
  );
});
