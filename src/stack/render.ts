import { join, parse } from "node:path";
import { Failure } from "../failure/failure.js";
import { asciiOnly } from "../flume/agent.js";
import type { ConfigFile } from "../record/setup.js";
import { isExternal, type ProcessSpec } from "../scenario/plan-pipeline.js";
import { fill, placeholdersIn } from "../scenario/templates.js";

type Values = Readonly<Record<string, string>>;

/** Of a config that is rendered once for each log file. */
export function copyName(name: string, n: string | number): string {
  const { name: stem, ext } = parse(name);
  return `${stem}-${n}${ext}`;
}

/** Fills a process's templates for one repeat. */
export class Renderer {
  readonly configs: ConfigFile[];
  private readonly values: Values;
  private readonly configPaths: string[];

  constructor(
    private readonly spec: ProcessSpec,
    given: Values,
  ) {
    const { only } = spec.share;
    const narrowed = only && { logGlob: join(given.logDir!, only.glob), logRegex: only.regex };
    const brokerList = JSON.stringify(given.brokers!.split(","));
    this.values = { ...given, brokerList, ...narrowed, ...spec.spareTopics };
    const copies = spec.configs.flatMap(({ name, text }) =>
      this.valuesFor(text).map((values) => ({ name: values.n ? copyName(name, values.n) : name, text, values })),
    );
    this.configPaths = copies.map(({ name }) => join(given.configDir!, name));
    const config = this.configPaths[0] ?? "";
    this.values = { ...this.values, config };
    this.configs = isExternal(spec)
      ? spec.configs
      : copies.map(({ name, text, values }) => ({ name, text: this.config(name, text, { ...values, config }) }));
  }

  text(template: string): string {
    return fill(template, this.values);
  }

  /** `{{configs}}` becomes one argument for each config file. */
  words(templates: readonly string[]): string[] {
    return templates.flatMap((word) =>
      word === "{{configs}}" ? this.configPaths : this.valuesFor(word).map((values) => fill(word, values)),
    );
  }

  /** Whatever names one log file is rendered once for each. */
  private valuesFor(template: string): Values[] {
    if (!placeholdersIn(template).includes("logFile")) return [this.values];
    const { logDir = "" } = this.values;
    return this.spec.share.files.map(({ n, name }) => ({ ...this.values, n: String(n), logFile: join(logDir, name) }));
  }

  private config(fileName: string, template: string, values: Values): string {
    const used = placeholdersIn(template).filter((name) => Object.hasOwn(values, name));
    const safe = used.map((name) => {
      const value = values[name]!;
      // Every format has its own quoting, so a path that would need any is refused.
      if (name !== "brokerList" && /["`\\\n]|\$\{/.test(value)) {
        throw new Failure(
          "usage",
          `{{${name}}} is ${value}, which would not stay plain text in ${fileName}.\n` +
            "Choose a load.dir, load.fileName and TMPDIR without quotes, backslashes or ${.",
        );
      }
      return [name, this.spec.properties ? asciiOnly(value) : value];
    });
    return fill(template, Object.fromEntries(safe));
  }
}
