import { CUSTOM, seriesName } from "../record/probe.js";
import type { EndpointSpec } from "../scenario/plan-probes.js";
import { parseSelector, readPrometheus } from "../scenario/prometheus-text.js";
import { BEAN_REQUESTS, beanValues, flumeValues } from "./beans.js";
import { basicLogin, HttpEndpoint } from "./http.js";
import { askJolokia, type JmxRequest, numberIn } from "./jolokia.js";
import type { Probe, Value } from "./probe.js";

/** Gives a number for each place, NaN where there is none, and whatever built-in series it recognises. */
type Reader = (
  endpoint: HttpEndpoint,
  places: string[],
  signal: AbortSignal,
) => Promise<{ numbers: number[]; known: Record<string, Value> }>;

const READERS: Record<EndpointSpec["format"], Reader> = {
  async prometheus(endpoint, places, signal) {
    const text = await endpoint.text(signal);
    return { numbers: places.map((place) => readPrometheus(text, parseSelector(place))), known: {} };
  },
  async json(endpoint, places, signal) {
    const document = await endpoint.json(signal);
    return { numbers: places.map((place) => sumAt(document, stepsOf(place).slice(1))), known: flumeValues(document) };
  },
  async jolokia(endpoint, places, signal) {
    const paths = places.map(stepsOf);
    const requests = paths.map(
      ([mbean, attribute]): JmxRequest => ({ type: "read", mbean: mbean!, attribute: attribute! }),
    );
    const answers = await askJolokia(endpoint, [...BEAN_REQUESTS, ...requests], signal);
    // A pattern is answered with each MBean that it matches, and the attribute inside that.
    const numbers = paths.map(([mbean, attribute, ...inner], index) =>
      sumAt(answers[BEAN_REQUESTS.length + index], /[*?]/.test(mbean!) ? ["*", attribute!, ...inner] : inner),
    );
    return { numbers, known: beanValues(answers) };
  },
};

/** An endpoint of the user's own. */
export function endpointProbe({ format, url, headers, login, series, everySeconds }: EndpointSpec): Probe {
  const { origin, pathname } = new URL(url);
  let endpoint: HttpEndpoint | undefined;
  return {
    name: origin + pathname,
    everySeconds,
    async read(signal) {
      endpoint ??= new HttpEndpoint(url, {
        ...(login && basicLogin(fromEnvironment(login.user), fromEnvironment(login.password))),
        ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fromEnvironment(value)])),
      });
      const places = series.map(({ from }) => from);
      const { numbers, known } = await READERS[format](endpoint, places, signal);
      if (series.length + Object.keys(known).length === 0) {
        throw new Error("it has nothing that Tailmark knows; name what to take under read");
      }
      const own = series.map(({ name, isCounter }, index) => {
        const value = numbers[index]!;
        return [seriesName(CUSTOM, name), isCounter ? { total: value } : value];
      });
      const gaps = places.filter((_, index) => Number.isNaN(numbers[index])).map((place) => `no number at ${place}`);
      return { values: { ...known, ...Object.fromEntries(own) }, gaps };
    },
    close: () => endpoint?.close(),
  };
}

function fromEnvironment(text: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const value = process.env[name];
    if (value === undefined) throw new Error(`the environment variable ${name} is not set`);
    return value;
  });
}

/** As in a JSON Pointer, `~1` is a slash and `~0` a tilde. */
function stepsOf(place: string): string[] {
  return place.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** `*` takes every member, and adds up what is found there. */
function sumAt(value: unknown, [step, ...rest]: string[]): number {
  if (step === undefined) return numberIn(value);
  if (typeof value !== "object" || value === null) return Number.NaN;
  const members = Object.entries(value).filter(([key]) => step === "*" || key === step);
  const found = members.map(([, member]) => sumAt(member, rest)).filter((each) => !Number.isNaN(each));
  return found.length > 0 ? found.reduce((total, each) => total + each) : Number.NaN;
}
