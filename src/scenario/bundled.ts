import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";

export const BUNDLED_DIR: string = fileURLToPath(new URL("../../scenarios", import.meta.url));

export function bundledScenarios(): string[] {
  return readdirSync(BUNDLED_DIR)
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => file.replace(/\.yaml$/, ""));
}

/** A file of that name wins over a bundled scenario. */
export function findScenario(pathOrName: string): string {
  if (existsSync(pathOrName) && !statSync(pathOrName).isDirectory()) return resolve(pathOrName);
  const names = bundledScenarios();
  if (names.includes(pathOrName.toLowerCase())) return join(BUNDLED_DIR, `${pathOrName.toLowerCase()}.yaml`);
  throw new Failure("usage", `"${pathOrName}" is neither a file nor a bundled scenario. ${suggest(pathOrName, names)}`);
}
