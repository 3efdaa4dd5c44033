/** No spaces inside, so that a shipper's own `{{ field }}` and `{{.Field}}` pass through. */
const PLACEHOLDER = /\{\{([A-Za-z_][\w-]*)\}\}/g;

/** Known only once a repeat starts, and different in each. */
export const RUN_VALUES = [
  "logDir",
  "logGlob",
  "logRegex",
  "workDir",
  "brokers",
  "topic",
  "inputTopic",
  "config",
  "configDir",
  "java",
  "classpath",
] as const;

export type RunValues = Record<(typeof RUN_VALUES)[number], string>;

/** Fills the placeholders that `values` has, and leaves the others for a later pass. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(PLACEHOLDER, (whole, name: string) => (Object.hasOwn(values, name) ? values[name]! : whole));
}

export function placeholdersIn(template: string): string[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, name]) => name!);
}
