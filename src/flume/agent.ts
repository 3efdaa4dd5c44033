import { type Pair, parseLines, stringify } from "dot-properties";
import { isSecretKey } from "../record/secrets.js";
import type { ConfigFile } from "../record/setup.js";
import { chooseAgent } from "./agents.js";
import { KINDS, type Kind, typeOf } from "./types.js";

const AGENT_KEY = /^([^.]+)\.((?:sources|channels|sinks|sinkgroups|configfilters)(?:\..*)?)$/s;

/** `from` is absent for a key that was added, and `to` for one that was removed. */
export interface Change {
  key: string;
  from?: string;
  to?: string;
}

interface Entry {
  agent: string;
  key: string;
  value: string;
  start: number;
  end: number;
}

/** Some readers of properties take them as Latin-1 and some as UTF-8, but all know these escapes. */
export function asciiOnly(text: string): string {
  return text.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function propertyLine(key: string, value: string): string {
  return asciiOnly(stringify([[key, value]], { lineWidth: null }));
}

export function pairsIn({ text }: ConfigFile): Required<Pair>[] {
  return parseLines(text, true).filter((node): node is Required<Pair> => node.type === "PAIR");
}

export function words(value: string | undefined): string[] {
  return value?.split(/\s+/).filter(Boolean) ?? [];
}

/** One agent of a config file, read as Flume reads it. Edits leave every other line as it was written. */
export class Agent {
  readonly name: string;
  /** Those that the agent lists. Flume ignores the keys of any other. */
  readonly components: Component[];
  private readonly entries: Entry[];
  private readonly original = new Map<string, string>();
  private readonly edits = new Map<string, string | undefined>();

  constructor(
    readonly file: ConfigFile,
    wanted?: string,
  ) {
    this.name = chooseAgent(file, wanted);
    this.entries = pairsIn(file).flatMap(({ key: written, value, range }) => {
      const [, agent, key] = AGENT_KEY.exec(written.trim()) ?? [];
      if (!agent || !key) return [];
      // Flume trims a component's name too.
      const steps = key.split(".").map((step, index) => (index === 1 ? step.trim() : step));
      return { agent, key: steps.join("."), value: value.trim(), start: range[0], end: range[3] };
    });
    for (const { agent, key, value } of this.entries) if (agent === this.name) this.original.set(key, value);
    const byComponent = new Map<string, string[]>();
    for (const key of this.original.keys()) {
      const id = key.split(".", 2).join(".");
      const keys = byComponent.getOrInsert(id, []);
      if (key !== id) keys.push(key.slice(id.length + 1));
    }
    this.components = KINDS.flatMap((kind) =>
      [...new Set(words(this.get(kind)))].map((name) => {
        if (!this.get(`${kind}.${name}.type`)) {
          throw new Error(
            `The file ${file.name} lists "${name}" under ${this.name}.${kind}, but has no ` +
              `${this.name}.${kind}.${name}.type. Names are written out, and separated by spaces.`,
          );
        }
        return new Component(this, kind, name, byComponent.get(`${kind}.${name}`)!);
      }),
    );
  }

  /** Flume takes an empty value for none. */
  get(key: string): string | undefined {
    return (this.edits.has(key) ? this.edits.get(key) : this.original.get(key)) || undefined;
  }

  set(key: string, value: string | undefined): void {
    if (value === (this.original.get(key) || undefined)) this.edits.delete(key);
    else this.edits.set(key, value);
  }

  /** An old value is left out where it may be a secret, as is that of any key that was removed. */
  changes(): Change[] {
    return Array.from(this.edits, ([key, to]) => {
      const from = this.original.get(key) || undefined;
      return { key, from: from && (to === undefined || isSecretKey(key) ? "***" : from), to };
    });
  }

  /** The file with its edits, each under a comment. Other agents go, since Flume would run their config filters. */
  text(): string {
    const { text } = this.file;
    const changes = new Map(this.changes().map((change) => [change.key, change]));
    const written = ({ key, from, to }: Change): string => {
      if (to === undefined) return `# Tailmark removed ${this.name}.${key}`;
      const comment = from === undefined ? "added this" : `replaced: ${from}`;
      return `# Tailmark ${comment.replace(/\s+/g, " ")}\n${propertyLine(`${this.name}.${key}`, to)}`;
    };
    const addedAfter = new Map<string, string>();
    for (const change of changes.values()) {
      if (this.original.has(change.key)) continue;
      const typeKey = `${change.key.split(".", 2).join(".")}.type`;
      addedAfter.set(typeKey, `${addedAfter.get(typeKey) ?? ""}\n${written(change)}`);
    }
    let result = "";
    let done = 0;
    for (const { agent, key, start, end } of this.entries) {
      result += text.slice(done, start);
      done = end;
      if (agent !== this.name) {
        if (text[done] === "\n") done++;
        continue;
      }
      const change = changes.get(key);
      result += (change ? written(change) : text.slice(start, end)) + (addedAfter.get(key) ?? "");
    }
    return result + text.slice(done);
  }
}

/** A source, channel, sink or config filter. Its keys are those after its name. */
export class Component {
  /** As a scenario names it: `sinks.hdfs`. */
  readonly id: string;

  constructor(
    readonly agent: Agent,
    readonly kind: Kind,
    readonly name: string,
    private readonly writtenKeys: string[],
  ) {
    this.id = `${kind}.${name}`;
  }

  /** The short name of a type that Flume ships, however it is written; absent for a plugin. */
  get type(): string | undefined {
    return typeOf(this.kind, this.get("type")!);
  }

  get isListed(): boolean {
    return words(this.agent.get(this.kind)).includes(this.name);
  }

  /** The channels that a source fills, or the one that a sink drains. */
  get channels(): Component[] {
    const names = words(this.get(this.kind === "sources" ? "channels" : "channel"));
    return this.agent.components.filter(({ kind, name }) => kind === "channels" && names.includes(name));
  }

  /** One of its keys as the file has it. */
  fullKey(key: string): string {
    return `${this.agent.name}.${this.id}.${key}`;
  }

  /** Fit for a folder, a topic or a placeholder. */
  get slug(): string {
    return this.name.replace(/[^A-Za-z\d-]/g, (char) => (char === "_" ? char : `_${char.charCodeAt(0)}`));
  }

  /** The value of the first of `keys` that has one. */
  get(...keys: string[]): string | undefined {
    return keys.map((key) => this.agent.get(`${this.id}.${key}`)).find(Boolean);
  }

  keys(pattern = /./): string[] {
    return this.writtenKeys.filter((key) => pattern.test(key) && this.get(key));
  }

  /** Sets every one of `aliases` that is in use, or else `key`, so that no old value is left for Flume to prefer. */
  set(key: string, value: string, ...aliases: string[]): void {
    const used = [key, ...aliases].filter((each) => this.get(each));
    for (const each of used.length > 0 ? used : [key]) this.agent.set(`${this.id}.${each}`, value);
  }

  remove(pattern: RegExp): void {
    for (const key of this.keys(pattern)) this.agent.set(`${this.id}.${key}`, undefined);
  }

  unlist(): void {
    const others = words(this.agent.get(this.kind)).filter((name) => name !== this.name);
    this.agent.set(this.kind, others.join(" ") || undefined);
  }
}
