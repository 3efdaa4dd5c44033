import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { CLI, workspace } from "../support/workspace.js";

/** A small disk in a mount namespace of its own, which something else fills once the load is under way. */
const ON_A_SMALL_DISK = `
  mount -t tmpfs -o size=24m tmpfs small
  (until grep -q steady progress; do sleep 0.1; done; cat /dev/zero >small/filler) 2>/dev/null &
  "$@" >/dev/null 2>progress
  printf '{ "code": %d, "record": %s }' $? "$(cat small/results/*/*/run.json)"`;

test.each([
  ["the log files and the ledger", "small/logs", /Cannot write to .*\nThe disk is full/],
  ["the ledger alone", "logs", /The disk that holds small\/results is full/],
])("a full disk under %s keeps what was measured, marked as partial", async (_, dir, cause) => {
  const space = workspace();
  mkdirSync(join(space.dir, "small"));
  space.write("scenario.yaml", {
    load: steady(500, "1m", { dir }),
    pipeline: testShipper(),
    kafka: await sharedKafka(),
  });
  const run = [process.execPath, CLI, "run", "scenario.yaml", "--results", "small/results"];
  const unshare = ["--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, "sh", ...run];
  const { code, record } = JSON.parse((await promisify(execFile)("unshare", unshare, { cwd: space.dir })).stdout);
  expect([code, record.partial, record.total.lost]).toEqual([4, true, 0]);
  expect(record.total.delivered).toBeGreaterThan(400);
  expect(record.reasons[0]).toMatch(cause);
});
