/**
 * results/
 *   <scenario>/<run id>/   a run's files
 *   _baselines/<name>/     one file for each time that the baseline was set or removed
 *   _sweeps/<id>.json      what a sweep has done so far
 *
 * Nothing is shared between two runs or two changes of a baseline, so writers never race and branches never conflict.
 */
export const RUN_FILES = {
  record: "run.json",
  histograms: "histograms.json",
  timeline: "timeline.jsonl",
  ignore: ".gitignore",
} as const;

/** No scenario's name starts with an underscore. */
export const BASELINES_FOLDER = "_baselines";
export const SWEEPS_FOLDER = "_sweeps";

/** In a capacity search's folder: a ledger of its trials. */
export const TRIALS_FOLDER = "trials";

/** A run's folder hides itself from git until it is kept. Then it overrides the project's own rules, such as `*.log`. */
export const IGNORE_RULES = {
  unkept: "# Hidden from git until `tailmark keep` or `tailmark baseline set` keeps this run.\n*\n",
  sweeps: "# Only for resuming. The figures are in the runs.\n*\n",
  kept: "# Kept: commit this whole folder.\n!*\n",
} as const;
