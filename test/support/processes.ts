import { execFileSync } from "node:child_process";

/** The command lines that hold `text`. */
export const processesNaming = (text) =>
  execFileSync("ps", ["-Aww", "-o", "args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(text));
