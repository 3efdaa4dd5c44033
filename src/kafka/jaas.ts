export interface Jaas {
  module: string;
  options: Map<string, string>;
}

const HEAD = /\s*([\w.$]+)\s+(?:required|requisite|sufficient|optional)\b/iy;
const OPTION = /\s*([\w.$-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s;"']+))/sy;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Reads `sasl.jaas.config` as Kafka does. The text holds a password, so the error quotes none of it. */
export function parseJaas(text: string): Jaas {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const module = take(HEAD)?.[1];
  const options = new Map<string, string>();
  for (let match = take(OPTION); match; match = take(OPTION)) {
    const [, name, double, single, bare] = match;
    options.set(name!, bare ?? (double ?? single)!.replace(/\\([0-3][0-7]{2}|[0-7]{1,2}|.)/gs, unescaped));
  }
  if (!module || !/^\s*;?\s*$/.test(text.slice(at))) {
    throw new Error(
      'sasl.jaas.config cannot be read. Write it as MODULE required username="..." password="..."; and end each of ' +
        "its lines but the last with a backslash.",
    );
  }
  return { module, options };
}

function unescaped(_: string, code: string): string {
  return /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
}
