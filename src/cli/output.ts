import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { pathToFileURL } from "node:url";
import { Failure, messageOf } from "../failure/failure.js";
import type { Ledger } from "../ledger/references.js";
import { FORMAT_NAMES, FORMATS, type FormatName } from "../report/formats.js";
import type { Subject } from "../report/subject.js";
import { printable, terminalOf } from "../report/terminal.js";
import type { LedgerFlags, OutputFlags } from "./flags.js";
import { pathWord } from "./path-word.js";

/** Where a command's report goes. */
export interface Outputs {
  stdout: FormatName;
  files: { path: string; format: FormatName }[];
}

const PLAIN = { columns: 120, colour: false };
const DEFAULT_PAGE = "tailmark-report.html";

export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function ledgerOf({ results }: LedgerFlags): Ledger {
  return { dir: results, warn: say };
}

/** Settled before any work, so that a mistyped path does not come to light after an hour of measuring. */
export function outputsOf({ format, json, out = [] }: OutputFlags): Outputs {
  if (json && format && format !== "json" && out.length === 0) {
    throw new Failure("usage", `--json and --format ${format} both want stdout. Add --out FILE for the ${format}.`);
  }
  // A page is of no use on a terminal.
  const paths = format === "html" && out.length === 0 && process.stdout.isTTY ? [DEFAULT_PAGE] : out;
  const files = paths.map((path) => {
    const chosen =
      format ?? FORMAT_NAMES.find((name) => FORMATS[name].extensions.includes(extname(path).toLowerCase()));
    if (!chosen)
      throw new Failure(
        "usage",
        `--out: the ending of "${path}" names no format. Add --format ${FORMAT_NAMES.join(" | ")}.`,
      );
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (existsSync(path) && statSync(path).isDirectory()) throw new Error("it is a folder");
      accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
    } catch (error) {
      throw new Failure("usage", `--out: cannot write ${path}: ${messageOf(error)}`);
    }
    return { path, format: chosen };
  });
  return { stdout: json ? "json" : (files.length === 0 && format) || "terminal", files };
}

export async function print(subject: Subject, format: FormatName, stream: NodeJS.WriteStream): Promise<void> {
  stream.write(await FORMATS[format].render(subject, terminalOf(stream)));
}

export async function writeFiles(subject: Subject, { files }: Outputs): Promise<void> {
  for (const { path, format } of files) {
    const text = await FORMATS[format].render(subject, PLAIN);
    try {
      // In place, since the path may be a pipe, a device or a file that CI has mounted.
      writeFileSync(path, text);
    } catch (error) {
      throw new Failure("broken", `Cannot write ${path}: ${messageOf(error)}`);
    }
    say(`Wrote ${path}${format === "html" ? `. Open ${pathToFileURL(path)}` : ""}`);
  }
}

export async function deliver(subject: Subject, outputs: Outputs): Promise<void> {
  await print(subject, outputs.stdout, process.stdout);
  await writeFiles(subject, outputs);
}

/** How to get the page of a stored run, as a command that can be pasted. */
export function pageHint(folder: string): string {
  return `Charts for a browser: tailmark report ${pathWord(folder)} --format html --out ${DEFAULT_PAGE}`;
}
