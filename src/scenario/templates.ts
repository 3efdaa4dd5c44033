/** No spaces inside, so that a shipper's own `{{ field }}` and `{{.Field}}` pass through. */
const PLACEHOLDER = /\{\{([A-Za-z_][\w-]*)\}\}/g;

/** Known only once a repeat starts, and different in each. */
export const RUN_VALUES = [
  "logDir",
  "logGlob",
  "logRegex",
  "logFile",
  "n",
  "workDir",
  "brokers",
  "brokerList",
  "topic",
  "inputTopic",
  "group",
  "config",
  "configs",
  "configDir",
  "java",
  "classpath",
] as const;

export type RunValues = Record<(typeof RUN_VALUES)[number], string>;

/** `{{port-NAME}}` is a free port, and `{{topic-NAME}}` a new topic. All the processes of a repeat share them. */
export const PORT_NAME = /^port-./;
export const TOPIC_NAME = /^topic-./;

export function isRunValue(name: string): boolean {
  return (RUN_VALUES as readonly string[]).includes(name) || PORT_NAME.test(name) || TOPIC_NAME.test(name);
}

/** Fills the placeholders that `values` has, and leaves the others for a later pass. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(PLACEHOLDER, (whole, name: string) => (Object.hasOwn(values, name) ? values[name]! : whole));
}

export function placeholdersIn(template: string): string[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, name]) => name!);
}
