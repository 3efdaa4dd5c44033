import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import type { JavaRuntime } from "../record/setup.js";

export interface Java {
  program: string;
  major: number;
  runtime: JavaRuntime;
}

export const DESCRIBE_JAVA: string[] = ["-XshowSettings:properties", "-version"];

export function runtimeIn(description: string): JavaRuntime {
  const property = (name: string): string => description.match(`${name} = (.*)`)?.[1]?.trim() ?? "unknown";
  return { version: property("java.version"), vendor: property("java.vendor") };
}

export function majorOf({ version }: JavaRuntime): number {
  return Number.parseInt(version.replace(/^1\./, ""), 10);
}

const found = new Map<string, Promise<Java>>();

/** The JDK at `home`, or else the one that Maven would use: JAVA_HOME's, or the first on the PATH. */
export function findJava(home?: string): Promise<Java> {
  const chosen = home ?? (process.env.JAVA_HOME || undefined);
  const program = chosen ? resolve(chosen, "bin", "java") : "java";
  const remedy = home
    ? "Set pipeline.java to a JDK's home, the folder that holds bin/java."
    : `Install a JDK, 25 or later, and ${chosen ? "point JAVA_HOME at it" : "put it on the PATH or set JAVA_HOME"}.`;
  return found.getOrInsertComputed(program, () => inspect(program, remedy));
}

async function inspect(program: string, remedy: string): Promise<Java> {
  try {
    const runtime = runtimeIn((await promisify(execFile)(program, DESCRIBE_JAVA, { timeout: 30_000 })).stderr);
    return { program, major: majorOf(runtime), runtime };
  } catch (error) {
    const cause =
      codeOf(error) === "ENOENT" ? `Java was not found (${program}).` : `Java does not run: ${messageOf(error)}`;
    throw new Failure("broken", `${cause}\n${remedy}`);
  }
}
