import { anyText, duration, either, flag, map, matching, oneOrMany, section, text } from "./fields.js";

const url = matching(/^https?:\/\/\S+$/i, "is not a URL. Write it as http://localhost:9090/metrics.");

const series = either(
  (input) => typeof input === "string",
  text,
  section({
    from: text.describe("Where the number is."),
    counter: flag.optional().describe("It only grows, and its growth in each second is what is kept."),
    unit: text.optional().describe("To show beside it."),
  }),
);

const endpoint = section({
  prometheus: url.optional().describe("The URL of metrics in Prometheus's text format."),
  jolokia: url.optional().describe("The URL of a Jolokia agent."),
  json: url.optional().describe("The URL of any JSON document."),
  user: text.optional(),
  password: text.optional(),
  headers: map(anyText).optional(),
  every: duration(1000, 60_000).optional().describe("How often it is read; by default each second."),
  read: map(series).optional().describe("Names of your own, each with where its number is."),
});

export const probes = either(
  (input) => typeof input === "string" && input !== "",
  flag,
  section({
    builtIn: flag.optional().describe("The probes that need no settings; on by default."),
    jvm: flag.optional().describe("Whether the JVMs that Tailmark starts get a GC log and an agent."),
    groups: oneOrMany(text).optional().describe("Consumer groups whose lag is followed."),
    endpoints: oneOrMany(endpoint).optional(),
    gcLog: text.optional().describe("The GC log of an external pipeline."),
    pidFile: text.optional().describe("The file that holds the process id of an external pipeline."),
  }),
);
