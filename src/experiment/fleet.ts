import { Failure } from "../failure/failure.js";
import { Duty } from "../fleet/duty.js";
import { FleetHost } from "../fleet/fleet-host.js";
import { Muster } from "../fleet/muster.js";
import { termsOf } from "../fleet/terms.js";
import { type Address, formatAddress } from "../kafka/access.js";
import { checkFilter } from "../load/content.js";
import type { Machine } from "../record/setup.js";
import { formatCount, plural } from "../record/units.js";
import { checkDiskSpace } from "../run/disk.js";
import { withPartitionStreams } from "../run/partition-streams.js";
import { LIMITS } from "../scenario/limits.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import { type FinishedRun, type RunOptions, runPlan } from "./run.js";
import { secretsOf } from "./secrets.js";
import { describeSurroundings } from "./surroundings.js";

export interface ControlPort {
  address: Address;
  key: Buffer;
}

/** The half that reads, judges and stores. `expected` is how many generators there are, or their names. */
export async function measureFleet(
  given: Plan,
  { address, key, expected }: ControlPort & { expected: number | string[] },
  options: RunOptions,
): Promise<FinishedRun> {
  const each = await withPartitionStreams(given);
  const { versions } = await describeSurroundings(each.projectDir);
  const terms = termsOf(each, versions.tailmark);
  await using muster = new Muster({ key, terms, expected, isLoopbackOnly: each.kafka.kind === "own" }, options);
  const hosts = muster.size;
  if (hosts * each.streams.length > LIMITS.streams) {
    const asked = `${plural(hosts, "generator")} of ${plural(each.streams.length, "stream")} each`;
    throw new Failure(
      "usage",
      `${asked} are over the limit of ${formatCount(LIMITS.streams)} streams. Use fewer files.`,
    );
  }
  options.note(`Waiting for ${plural(hosts, "generator")} at ${formatAddress(await muster.listen(address))}.`);
  const members = await muster.gather(each.readyLimitMs);

  const streams = members.flatMap(({ name }) => each.streams.map((stream) => `${name}/${stream}`));
  const plan = { ...each, workload: { ...each.workload, hosts }, streams };
  return await runPlan(plan, {
    ...options,
    fleet: {
      machines: [...new Set(members.flatMap(({ hello }) => hello?.machine ?? []))].sort(),
      openHost: (_, { signal }, emit) => new FleetHost(plan, members, muster.anchor, signal, emit),
    },
  });
}

/** The half that writes one host's load, and runs its pipeline. */
export async function generateForFleet(
  given: Plan,
  { name, ...port }: ControlPort & { name: string },
  { signal, note }: Startup,
): Promise<void> {
  const plan = await withPartitionStreams(given);
  const secrets = secretsOf(plan);
  checkFilter(plan.workload);
  checkDiskSpace(plan);
  const { versions, machine } = await describeSurroundings(plan.projectDir);
  const hello = { name, terms: termsOf(plan, versions.tailmark), machine: describeHardware(machine) };
  await new Duty(plan, { ...port, hello, secrets }, { signal, note: (text) => note(secrets.mask(text)) }).serve();
}

function describeHardware({ cpu, arch, cores, limits }: Machine): string {
  return `${cpu.slice(0, 100)}, ${arch}, ${plural(limits.cores ?? cores, "core")}`;
}
