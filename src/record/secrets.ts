const MASK = "***";

/** Shorter values are masked beside their key only: elsewhere they would match by chance. */
const SHORTEST_SOUGHT = 4;

/** Matched against a key's words, joined by spaces, so that `sslKeyPassword` and `SSL_KEY_PASSWORD` are alike. */
const SECRET_KEY =
  /(pass(word|wd|phrase)|secret|token|credential|apikey|authorization|cookie|signature)s?( (value|\d+))?$|\b(pass|pw|pwd|auth|dsn)$|\b(api|access|secret|private|account|shared|license|keystore|encryption|signing|master|sas|app|client) key$|\buser info$|\bconnection string$|\bpassword\b(?!.* (file|path|location|type|class|provider|enabled|url|ms)$)/;

/** A key, then `=` or `:`, and everything up to the value. Its bounded length keeps the search linear. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,200})(\\?["']?[ \t]*(?:=>|[=:(])[ \t]*)/g;
/** `--password hunter2`, and a line such as `Http_Passwd hunter2`. */
const SPACED = /(?:(?<=^[ \t]{0,40})|(?<![\w.-])(?=--?\w))([\w.-]{1,200})([ \t]+)(?![=:(\s])/gm;
const QUOTED_VALUE = /\\"((?:[^\\\n]|\\[^"])*)\\"|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'/y;
const REST_OF_LINE = /(?:[^\n\\]|\\[\s\S])*/y;
const WORD_IN_NAME = /(?<=[a-z]\.)[a-z]{4,12}(?=\.[A-Za-z])/g;
const WORD = /[^\s"']+/y;

/** Secrets that their surroundings give away. The first group is the secret. */
const SHAPES = [
  /:\/\/[^\s/:@]*:([^\s/]+)@/dg,
  /\b(?:Bearer|Basic) ([\w.~+/=-]{8,})/dg,
  /(?:^|\s)(?:-u|--user)[ =][^\s:]*:(\S+)/dg,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]*(?:-(?!----)[^-]*)*)/dg,
  /<[\w.-]*(?:password|secret|token)>([^<]+)</dgi,
];

export function isSecretKey(key: string): boolean {
  if (/^[A-Z\d_]+_KEY$/.test(key)) return true;
  const words = key.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[^A-Za-z\d]+/g, " ");
  return SECRET_KEY.test(words.trim().toLowerCase());
}

type Span = [start: number, end: number];

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function spansOfSecrets(text: string): Span[] {
  const spans: Span[] = SHAPES.flatMap((shape) => Array.from(text.matchAll(shape), (match) => match.indices![1]!));
  for (const match of [...text.matchAll(ASSIGNMENT), ...text.matchAll(SPACED)]) {
    if (!isSecretKey(match[1]!)) continue;
    const start = match.index + match[0].length;
    const quoted = matchAt(QUOTED_VALUE, text, start);
    if (quoted) {
      const quote = quoted[1] === undefined ? 1 : 2;
      spans.push([start + quote, start + quoted[0].length - quote]);
      continue;
    }
    // A key that starts its line owns all the rest, spaces and continuation lines too.
    const startsLine = /(^|\n)[ \t#]*$/.test(text.slice(Math.max(0, match.index - 40), match.index));
    const value = matchAt(startsLine && !match[1]!.startsWith("-") ? REST_OF_LINE : WORD, text, start)?.[0] ?? "";
    spans.push([start, start + value.trimEnd().length]);
  }
  return spans.filter(([start, end]) => end > start).sort((a, b) => a[0] - b[0]);
}

/** A placeholder names a secret without being one, and a switch only says whether there is one. */
function isReference(value: string): boolean {
  return /^(\{\{[\w-]+\}\}|\$\{[\w:.]+\}|\*+|\[hidden\]|null|none|true|false|required|requested)$/.test(value);
}

/**
 * Keeps secrets out of what is stored and printed. A secret is known by its key or its shape, and once learnt it is
 * masked wherever else it turns up, as when a pipeline logs its own arguments.
 */
export class Secrets {
  private readonly values = new Set<string>();

  /** Takes note of the secrets in any plain data. */
  learn(data: unknown): this {
    const inNames = new Set<string>();
    const onSecret = (secret: string): string => {
      if (secret.length >= SHORTEST_SOUGHT) this.values.add(secret);
      return secret;
    };
    this.rewrite(data, onSecret, (text) => {
      for (const [word] of text.matchAll(WORD_IN_NAME)) inNames.add(word);
      return text;
    });
    // To mask the password `kafka` in `flume.sink.kafka.KafkaSink` would spoil the config, and give the password away.
    for (const word of inNames) this.values.delete(word);
    return this;
  }

  mask<T>(data: T): T {
    const known = [...this.values].sort((a, b) => b.length - a.length);
    const maskKnown = (text: string): string => known.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
    return this.rewrite(data, () => MASK, maskKnown) as T;
  }

  private rewrite(
    data: unknown,
    onSecret: (secret: string) => string,
    onText = (text: string): string => text,
  ): unknown {
    const replace = (secret: string): string => (secret === "" || isReference(secret) ? secret : onSecret(secret));
    const visit = (value: unknown, isSecret: boolean): unknown => {
      if (typeof value === "string") {
        if (isSecret) return replace(value);
        let done = 0;
        let result = "";
        for (const [start, end] of spansOfSecrets(value)) {
          if (end <= done) continue;
          const from = Math.max(start, done);
          result += onText(value.slice(done, from)) + replace(value.slice(from, end));
          done = end;
        }
        return result + onText(value.slice(done));
      }
      if (Array.isArray(value)) {
        const isFlag = (word: unknown): boolean =>
          typeof word === "string" && /^--?[\w.-]+$/.test(word) && isSecretKey(word);
        return value.map((item, index) => {
          const before: unknown = value[index - 1];
          const isLogin = (before === "-u" || before === "--user") && String(item).includes(":");
          if (!isLogin) return visit(item, isSecret || isFlag(before));
          return String(item).replace(/(?<=:).+/, replace);
        });
      }
      if (typeof value !== "object" || value === null) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, isSecretKey(key))]));
    };
    return visit(data, false);
  }
}
