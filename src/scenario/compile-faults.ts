import { basename } from "node:path";
import { suggest } from "../failure/nearest.js";
import type { Disturbances, Neighbours } from "../record/fault.js";
import { peakRate } from "../record/load-shape.js";
import { Secrets } from "../record/secrets.js";
import { formatBytes, formatDuration } from "../record/units.js";
import { asList } from "./fields.js";
import type { Path } from "./overrides.js";
import type { Plan } from "./plan.js";
import type { Disruption, Fault, FaultAction } from "./plan-faults.js";
import { isExternal } from "./plan-pipeline.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import { MOST_FAULTS } from "./schema-faults.js";
import type { Source } from "./source.js";
import { fill, placeholdersIn } from "./templates.js";

type Stage = Pick<Plan, "workload" | "input" | "pipeline" | "kafka">;
type Entry = Exclude<NonNullable<Scenario["faults"]>, unknown[]>;

const COMMAND_VALUES = ["brokers", "topic"];
const BEHIND_BYTES = 256e6;
/** A stop, a restart and an election, on top of the time that a fault is held. */
const RETURN_MS = 60_000;
const MOST_QUEUE_BYTES = 4e9;

/** The faults and neighbours, with the workload that names them and an input that can wait out an outage. */
export function compileDisturbances(
  scenario: Scenario,
  stage: Stage,
  baseDir: string,
  source: Source,
): Pick<Plan, "faults" | "neighbours" | "workload" | "input"> {
  const faults = compileFaults(scenario, stage, baseDir, source);
  const neighbours = compileNeighbours(scenario, stage, source);
  const secrets = new Secrets().learn([scenario, { ...process.env, PWD: "" }]);
  const named: Disturbances = {
    ...(faults.length > 0 && { faults: faults.map((fault) => secrets.mask(describe(fault, stage))) }),
    ...(neighbours && { neighbours }),
  };
  return { faults, neighbours, workload: { ...stage.workload, ...named }, input: patientInput(stage, faults, source) };
}

function compileFaults(scenario: Scenario, stage: Stage, baseDir: string, source: Source): Fault[] {
  const entries = asList<Entry>(scenario.faults);
  if (entries.length > MOST_FAULTS) {
    source.report(["faults"], `can hold at most ${MOST_FAULTS} faults.`);
    return [];
  }
  const scheduleMs = stage.workload.phases.reduce((total, { durationMs }) => total + durationMs, 0);
  const faults: Fault[] = [];
  for (const [index, entry] of entries.entries()) {
    const path: Path = Array.isArray(scenario.faults) ? ["faults", index] : ["faults"];
    const action = source.attempt(path, () =>
      entry.run ? commandOf(entry, scenario.vars, baseDir) : actionOf(entry, stage),
    );
    if (!action) continue;
    const isOutage = action.kind === "command" ? entry.target?.toLowerCase() === "broker" : action.kind !== "pipeline";
    const [atMs, forMs] = [parseDurationMs(entry.at), parseDurationMs(entry.for ?? "0s")];
    const fault = { name: entry.name ?? nameOf(action, stage), atMs, forMs, isOutage, action };
    if (atMs >= scheduleMs) source.report([...path, "at"], "comes after the last phase has ended. Bring it forward.");
    else if (atMs + forMs >= scheduleMs + parseDurationMs(scenario.drain.limit)) {
      source.report([...path, "for"], "outlasts the drain's limit. Shorten it, or raise drain.limit.");
    }
    const clash = faults.find((other) => clashes(fault, other, stage));
    if (clash) {
      const other = `the ${clash.name} at ${formatDuration(clash.atMs)}`;
      source.report([...path, "at"], `overlaps ${other}, which has the same target. Move one of them.`);
    }
    faults.push(fault);
  }
  return faults.sort((a, b) => a.atMs - b.atMs);
}

function actionOf(entry: Entry, { pipeline, kafka }: Stage): FaultAction {
  const { do: how, target = how === "reassign" ? "broker" : undefined } = entry;
  if (!how) throw new Error("needs do (pause, stop, kill or reassign), or a command of your own in run.");
  if (entry.undo) throw new Error("has undo, which is for a command in run. Tailmark undoes its own faults.");
  if (!target) throw new Error("needs a target: pipeline, the name of one of its processes, or broker.");
  if (how === "pause" && !parseDurationMs(entry.for ?? "0s")) throw new Error("needs for: how long the pause lasts.");
  const notOurs = (what: string): Error =>
    new Error(`aims at ${what}, which Tailmark does not start and will not touch. Give your own command in run.`);

  const named = pipeline.find(({ name }) => name.toLowerCase() === target.toLowerCase());
  const broker = /^broker(?:-(\d+))?$/i.exec(target);
  if (how === "reassign" && target.toLowerCase() !== "broker") throw new Error("reassigns partitions: remove target.");
  if (broker) {
    if (kafka.kind !== "own") throw notOurs("an existing cluster");
    if (how === "reassign") {
      if (kafka.nodes < 2) throw new Error("needs another broker to move partitions to. Set kafka.nodes to 2 or more.");
      if (entry.for) throw new Error("has for, but a reassignment takes as long as it takes. Remove it.");
      return { kind: "reassign" };
    }
    const node = broker[1] === undefined ? undefined : Number(broker[1]);
    if (node === 0 || (node ?? 1) > kafka.nodes) {
      throw new Error(`aims at ${target}, but the brokers are numbered from 1 to ${kafka.nodes}.`);
    }
    return { kind: "broker", how, node };
  }
  if (!named && target.toLowerCase() !== "pipeline") {
    const targets = ["pipeline", "broker", ...pipeline.map(({ name }) => name)];
    throw new Error(`Unknown target "${target}". ${suggest(target, targets)}`);
  }
  const processes = named ? [named] : pipeline;
  if (processes.length === 0) throw new Error("aims at the pipeline, and this scenario has none.");
  if (processes.some(isExternal)) throw notOurs("an external pipeline");
  return { kind: "pipeline", how: how as Disruption, processes: processes.map(({ name }) => name) };
}

function commandOf(entry: Entry, vars: Record<string, string>, cwd: string): FaultAction {
  if (entry.do) throw new Error("has both do and run. Keep one.");
  if (!/^(broker|pipeline)$/i.test(entry.target ?? "pipeline")) {
    throw new Error("runs a command, so its target can only say what that disturbs: broker or pipeline.");
  }
  const [run, undo] = [entry.run, entry.undo].map((words) => words?.map((word) => fill(word, vars)));
  const unknown = [...run!, ...(undo ?? [])].flatMap(placeholdersIn).find((name) => !COMMAND_VALUES.includes(name));
  if (unknown) {
    throw new Error(`Unknown placeholder {{${unknown}}}. A fault's command has {{brokers}}, {{topic}} and your vars.`);
  }
  return { kind: "command", run: run!, undo, cwd };
}

function nameOf(action: FaultAction, { pipeline }: Stage): string {
  if (action.kind === "reassign") return "reassignment";
  if (action.kind === "command") return `command ${basename(action.run[0]!)}`;
  if (action.kind === "broker") return `${action.how} of ${action.node ? `broker ${action.node}` : "the broker"}`;
  return `${action.how} of ${action.processes.length < pipeline.length ? action.processes[0] : "the pipeline"}`;
}

/** In a cluster, a second fault on the leader strikes its successor. */
function clashes(a: Fault, b: Fault, { kafka }: Stage): boolean {
  if (a.atMs > b.atMs + b.forMs || b.atMs > a.atMs + a.forMs) return false;
  const targetsOf = ({ action }: Fault): (string | number)[] => {
    if (action.kind === "pipeline") return action.processes;
    if (action.kind !== "broker") return action.kind === "reassign" ? [0] : [];
    return kafka.kind === "own" && kafka.nodes === 1 ? [1] : asList(action.node);
  };
  return targetsOf(a).some((target) => targetsOf(b).includes(target));
}

/** What is done, whatever it is called. */
function describe({ action, atMs, forMs }: Fault, stage: Stage): string {
  const what =
    action.kind === "command"
      ? [action.run, ...(action.undo ? [action.undo] : [])].map((words) => words.join(" ")).join(", then ")
      : nameOf(action, stage);
  return `${what} at ${atMs / 1000}s for ${forMs / 1000}s`;
}

/** Our producer's limits are there to show a saturated broker, so an outage that was asked for is allowed on top. */
function patientInput({ input, workload }: Stage, faults: Fault[], source: Source): Plan["input"] {
  const outages = faults.filter(({ isOutage }) => isOutage);
  if (input.kind !== "kafka" || outages.length === 0) return input;
  const outageMs = RETURN_MS + Math.max(...outages.map(({ forMs }) => forMs));
  const bytesIn = (spanMs: number): number => (peakRate(workload.phases) * workload.lineBytes * spanMs) / 1000;
  const heldBytes = bytesIn(outageMs - RETURN_MS);
  if (heldBytes > MOST_QUEUE_BYTES) {
    const sizes = `${formatBytes(heldBytes)} of lines in memory, and the limit is ${formatBytes(MOST_QUEUE_BYTES)}`;
    source.report(["faults"], `would hold ${sizes}. Shorten the outage, or lower the rate.`);
  }
  const queueBytes = input.producer.queueBytes + Math.min(MOST_QUEUE_BYTES, bytesIn(outageMs));
  return { ...input, producer: { ...input.producer, queueBytes, outageMs } };
}

function compileNeighbours({ neighbours }: Scenario, { kafka }: Stage, source: Source): Neighbours | undefined {
  if (!neighbours) return undefined;
  const { write = 0, read = 0, behind, recordBytes } = neighbours;
  const problem = (message: string): void => source.report(["neighbours"], message, "key");
  if (kafka.kind !== "own") problem("are only for a cluster that Tailmark starts. Remove them.");
  else if (write + read === 0) problem("need something to do: write, read or both, such as write: 20MB/s.");
  else if (behind && !read) problem("have behind, but no consumer. Add one, such as read: 50MB/s.");
  const behindBytes = read ? (behind ?? BEHIND_BYTES) : 0;
  return { writeBytesPerSecond: write, readBytesPerSecond: read, behindBytes, recordBytes };
}
