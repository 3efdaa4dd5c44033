import { dirname, join } from "node:path";
import { parseLines } from "dot-properties";
import { isSecretKey } from "../record/secrets.js";
import { readTextFile } from "./text-file.js";
import { userPath } from "./user-path.js";

const LIBRDKAFKA_KEY =
  /^\s*(metadata\.broker\.list|sasl\.(mechanisms|username|password|oauthbearer\.(method|client\.(id|secret)))|ssl\.(ca|certificate|key)\.(location|pem))\s*=/im;
const JAVA_KEY = /^\s*(sasl\.jaas\.config|ssl\.truststore\.|ssl\.keystore\.(type|key|certificate))/im;

/** `${NAME}`, and the forms of Kafka's config providers: `${env:NAME}`, `${file:PATH:KEY}` and `${dir:PATH:FILE}`. */
const REFERENCE = /\$\{(?:(\w+):(?:([^}]*):)?)?([\w.-]+)\}/g;

/** A Kafka client's own file, Java's or librdkafka's. Keys that nobody asks for are never looked at. */
export class ClientProperties {
  /** Every secret that has been read, to be masked wherever it turns up. */
  readonly secrets = new Set<string>();
  readonly isLibrdkafka: boolean;
  private readonly values: Map<string, string>;

  constructor(private readonly path: string) {
    this.values = readPairs(path);
    this.isLibrdkafka = isLibrdkafka(readTextFile(path));
  }

  keysUnder(prefix: string): string[] {
    return [...this.values.keys()].filter((key) => key.startsWith(prefix));
  }

  /** As written, references and all. */
  raw(key: string): string | undefined {
    return this.values.get(key);
  }

  /** The first of `keys` that has a value. */
  get(...keys: string[]): string | undefined {
    const key = keys.find((each) => this.values.get(each));
    return key && this.resolve(key, this.values.get(key)!);
  }

  /** A path in the file is relative to the file. */
  locate(path: string): string {
    return userPath(dirname(this.path), path);
  }

  /** Fills in the references. What they hold stays text: it is not searched for more. */
  resolve(key: string, written: string): string {
    const value = written.replace(REFERENCE, (_, provider = "env", path = "", name) => {
      const found = this.provide(key, provider, path, name);
      if (found !== undefined) return found;
      const missing =
        provider === "env" ? `the environment variable ${name}, which is not set` : `${name}, which ${path} lacks`;
      throw new Error(`${key} needs ${missing}.`);
    });
    if (value.includes("\uFFFD")) throw new Error(`${key} is not valid UTF-8. Save the file as UTF-8.`);
    if (isSecretKey(key)) this.secrets.add(value);
    return value;
  }

  private provide(key: string, provider: string, path: string, name: string): string | undefined {
    if (provider === "env") return process.env[name];
    if (provider === "file") return readPairs(this.locate(path)).get(name.toLowerCase());
    if (provider === "dir") return readTextFile(join(this.locate(path), name)).trim();
    throw new Error(`${key} uses a config provider other than env, file and dir. Pass the value as \${env:NAME}.`);
  }
}

function isLibrdkafka(text: string): boolean {
  return LIBRDKAFKA_KEY.test(text) && !JAVA_KEY.test(text);
}

/** A backslash is an escape to Java and a plain character to librdkafka, and a password may hold one. */
function readPairs(path: string): Map<string, string> {
  const text = readTextFile(path);
  const pairs = isLibrdkafka(text)
    ? Array.from(text.matchAll(/^[ \t]*([\w.]+)[ \t]*=(.*)$/gm), (match) => match.slice(1))
    : parseLines(text).filter((line) => Array.isArray(line));
  return new Map(pairs.map(([key = "", value = ""]) => [key.toLowerCase(), value.trim()]));
}
