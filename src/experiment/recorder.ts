import { judge } from "../analysis/verdict.js";
import type { Prepared } from "../host/host.js";
import type { RunWriter } from "../ledger/run-writer.js";
import { Books } from "../measure/books.js";
import {
  type Ending,
  FORMAT_VERSION,
  type RepeatRecord,
  type RunRecord,
  type StoredRun,
} from "../record/run-record.js";
import { sampleHider } from "../record/sample-quotes.js";
import type { Secrets } from "../record/secrets.js";
import type { ConfigFile, KafkaSetup, ProcessSetup } from "../record/setup.js";
import type { RepeatResult } from "../run/journal.js";
import { ProbeBooks } from "../run/probe-tally.js";
import type { MeasuredRepeat } from "../run/repeat.js";
import type { Plan } from "../scenario/plan.js";
import { diagnose } from "./diagnosis.js";
import type { Surroundings } from "./surroundings.js";

/** Gathers a run's repeats into its record. All text passes through here on its way to the ledger, and is masked. */
export class Recorder {
  readonly repeats: RepeatRecord[] = [];
  private readonly books: Books;
  private readonly probeBooks: ProbeBooks;
  private readonly startedAt = new Date().toISOString();
  private readonly attachments = new Map<string, string>();
  private readonly hideSample: (output: string) => string;
  private pipeline: ProcessSetup[] = [];
  kafka!: KafkaSetup;

  constructor(
    private readonly plan: Plan,
    private readonly surroundings: Surroundings,
    private readonly writer: RunWriter,
    private readonly secrets: Secrets,
  ) {
    this.books = new Books(plan.workload.phases, plan.streams);
    this.probeBooks = new ProbeBooks(plan.workload.phases.length);
    this.hideSample = sampleHider(plan.input.sample);
  }

  prepared({ pipeline, files }: Prepared): void {
    this.pipeline = pipeline;
    this.attach(files);
  }

  /** A later repeat's file replaces an earlier one's, so the log that is kept is that of a repeat that broke. */
  attach(files: ConfigFile[]): void {
    for (const { name, text } of files) {
      if (text) this.attachments.set(name, this.secrets.mask(name.startsWith("logs") ? this.hideSample(text) : text));
    }
  }

  add({ record, books, probeBooks, jvms }: MeasuredRepeat): void {
    this.repeats.push(record);
    this.books.add(books);
    this.probeBooks.add(probeBooks);
    this.pipeline = this.pipeline.map((setup) => ({ ...setup, java: jvms[setup.name] ?? setup.java }));
  }

  /** `current` is a repeat still under way. `cutShort` is why the run ended between two repeats, if it did. */
  async save(current?: RepeatResult, cutShort?: Ending): Promise<StoredRun> {
    const { plan, secrets } = this;
    const books = new Books(plan.workload.phases, plan.streams).add(this.books);
    if (current) books.add(current.books);
    const probeBooks = new ProbeBooks(plan.workload.phases.length).add(this.probeBooks);
    if (current) probeBooks.add(current.probeBooks);
    const repeats = [...this.repeats, ...(current ? [current.record] : [])].map((repeat) => ({
      ...repeat,
      ending: this.masked(repeat.ending),
      ...(repeat.probes && { probes: { ...repeat.probes, missing: secrets.mask(repeat.probes.missing) } }),
      ...(repeat.faults && { faults: secrets.mask(repeat.faults) }),
    }));
    const hosts = repeats[0]?.hosts && books.hostFigures(repeats[0].hosts.map(({ name }) => name));
    const measurement = {
      ...probeBooks.into(books.loadFigures()),
      streams: books.streamFigures(),
      ...(hosts && { hosts }),
      repeats,
    };
    const histograms = books.histograms();
    const { partial, ...judgement } = judge(
      measurement,
      histograms,
      plan.thresholds,
      cutShort && this.masked(cutShort),
    );
    const record: RunRecord = {
      formatVersion: FORMAT_VERSION,
      id: this.writer.id,
      scenario: plan.name,
      startedAt: this.startedAt,
      finishedAt: new Date().toISOString(),
      partial,
      ...judgement,
      labels: secrets.mask(plan.labels),
      ...measurement,
      findings: [],
      setup: {
        scenario: secrets.mask(plan.scenario),
        workload: plan.workload,
        pipeline: secrets.mask(this.pipeline),
        kafka: secrets.mask(this.kafka),
        ...this.surroundings,
      },
    };
    if (!current)
      Object.assign(record, secrets.mask(diagnose(plan, books, { record, histograms }, this.writer.folder)));
    await this.writer.save({ record, histograms });
    for (const [path, text] of this.attachments) await this.writer.attach(path, text);
    this.attachments.clear();
    return { record, histograms };
  }

  private masked(ending: Ending): Ending {
    return "cause" in ending ? { ...ending, cause: this.secrets.mask(this.hideSample(ending.cause)) } : ending;
  }
}
