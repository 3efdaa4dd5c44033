/**
 * results/
 *   <scenario>/<run id>/   a run's files
 *   _baselines/<name>/     one file for each time that the baseline was set or removed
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

/** A run's folder hides itself from git until it is kept. Then it overrides the project's own rules, such as `*.log`. */
export const IGNORE_RULES = {
  unkept: "# Hidden from git until `tailmark keep` or `tailmark baseline set` keeps this run.\n*\n",
  kept: "# Kept: commit this whole folder.\n!*\n",
} as const;
