import { parse } from "node:path";
import { filesWanted } from "../flume/adopt-files.js";
import { plural } from "../record/units.js";
import type { Draft } from "./compile-process.js";
import { asList } from "./fields.js";
import type { FilesInput } from "./plan-load.js";
import { isExternal, placeholdersOf } from "./plan-pipeline.js";
import type { Source } from "./source.js";

/** Classes instead of backslashes, which every config format would want escaped in its own way. */
export function regexOfFiles(names: string[], { spoolEveryMs }: FilesInput): string {
  const literal = (text: string): string => text.replace(/[.+?$|(){}]/g, "[$&]");
  const patterns = names.map((file) => {
    const { name, ext } = parse(file);
    // A spooled file's name goes on, before its extension.
    return literal(name) + (spoolEveryMs ? "[^0-9].*" : "") + literal(ext);
  });
  return `(${patterns.join("|")})`;
}

/** Processes that follow the log files divide them, or every line would arrive twice and only the faster be timed. */
export function shareFiles(drafts: Draft[], names: string[], input: FilesInput, source: Source): void {
  const all = names.map((name, index) => ({ n: index + 1, name }));
  const follows = ({ spec, adoption }: Draft): boolean => {
    const used = placeholdersOf(spec);
    const namesFiles = ["logGlob", "logRegex", "logFile"].some((name) => used.has(name));
    return !isExternal(spec) && (namesFiles || (adoption !== undefined && filesWanted(adoption) > 0));
  };
  const claimed = new Set(drafts.flatMap(({ entry }) => asList(entry.files)));
  const left = all.filter(({ n }) => !claimed.has(n));
  const others = drafts.filter((draft) => draft.entry.files === undefined && follows(draft));

  for (const draft of drafts) {
    const { entry, path, spec } = draft;
    const report = (message: string): void => source.report([...path, "files"], message);
    const wanted = asList(entry.files);
    if (entry.files === undefined && !others.includes(draft)) continue;
    if (!follows(draft)) report("would change nothing, unless it uses {{logGlob}}, {{logRegex}} or {{logFile}}.");
    if (wanted.some((n) => n > all.length)) report(`goes past the load's ${plural(all.length, "file")}.`);
    const files = entry.files
      ? all.filter(({ n }) => wanted.includes(n))
      : left.filter((_, at) => at % others.length === others.indexOf(draft));
    if (files.length === 0) source.report(path, "is left with no log file to follow. Raise load.files.");
    spec.share = { files };
    if (files.length === all.length || files.length === 0) continue;

    const own = files.map(({ name }) => name);
    // A class of single digits is the one way to choose files that every shipper's globs have.
    const glob = own.length === 1 ? own[0]! : input.glob.replaceAll("*", `[${files.map(({ n }) => n).join("")}]`);
    const hasGlob = !input.spoolEveryMs && (own.length === 1 || files.every(({ n }) => n < 10));
    if (!hasGlob && placeholdersOf(spec).has("logGlob")) {
      source.report(path, "uses {{logGlob}}, which can pick only among files 1 to 9, and not in a spool.");
    }
    spec.share.only = { glob, regex: regexOfFiles(own, input) };
    spec.notes.push(`${spec.name} follows ${own.length > 5 ? plural(own.length, "file") : own.join(", ")}.`);
  }
}
