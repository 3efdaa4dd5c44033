import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { expectDelivered } from "../support/delivery.js";
import { sharedKafka } from "../support/kafka.js";
import { workspace } from "../support/workspace.js";

/** The addresses, in the kernel's hexadecimal, on which the processes that log under `dir` listen for TCP. */
function listenersUnder(dir) {
  const link = (path) => {
    try {
      return readlinkSync(path);
    } catch {
      return "";
    }
  };
  const pids = readdirSync("/proc").filter((pid) => link(`/proc/${pid}/fd/2`).startsWith(dir));
  expect(pids).not.toEqual([]);
  const sockets = pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`).map((fd) => link(`/proc/${pid}/fd/${fd}`)));
  const tables = readdirSync("/proc/net").filter((name) => /^tcp6?$/.test(name));
  return tables
    .flatMap((name) => readFileSync(`/proc/net/${name}`, "utf8").split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === "0A" && sockets.includes(`socket:[${row[9]}]`))
    .map((row) => row[1]);
}

test.for([
  ["rsyslog", "rsyslogd"],
  ["syslog-ng", "syslog-ng"],
  ["otel-collector", "otelcol-contrib"],
  ["telegraf", "telegraf"],
  ["kafka-connect", "java"],
])("%s, as init sets it up, ships three files to three partitions in private", async ([preset, program], { skip }) => {
  skip(!process.env.CI && spawnSync("which", [program]).status !== 0, `${program} is not on the PATH`);
  const { scratch, tailmark, start } = workspace();
  await tailmark(["init", preset]);
  const sets = [
    `kafka=${JSON.stringify(await sharedKafka(3))}`,
    "load.files=3",
    "load.phases=[{ rate: 600, duration: 2s }]",
  ];
  const { done, untilSaid } = start(["run", `${preset}.yaml`, "--json", ...sets.flatMap((set) => ["--set", set])]);
  await untilSaid(/phase-1/);
  const listeners = process.platform === "linux" ? listenersUnder(scratch) : [];
  const result = await done;

  expectDelivered(result, 1200);
  expect(result.record.setup.pipeline).toMatchObject([
    { name: preset, version: expect.stringMatching(/^\d+\.\d+\.\d+$/) },
  ]);
  expect(listeners.filter((address) => !address.includes("0100007F:"))).toEqual([]);
});
