import type { Subject } from "./subject.js";
import type { Terminal } from "./terminal.js";

interface Format {
  /** A file with one of these endings gets this format unless another is asked for. */
  extensions: string[];
  render(subject: Subject, terminal: Terminal): Promise<string>;
}

const subjects = (): Promise<typeof import("./subject.js")> => import("./subject.js");

/** Each loads its renderer when it is used, since --help reads this table too. */
export const FORMATS = {
  terminal: {
    extensions: [".txt"],
    render: async (subject, terminal) =>
      (await import("./terminal.js")).renderTerminal((await subjects()).documentOf(subject), terminal),
  },
  csv: { extensions: [".csv"], render: async (subject) => (await import("./csv.js")).renderCsv(subject) },
  json: {
    extensions: [".json"],
    render: async (subject) => `${JSON.stringify((await subjects()).dataOf(subject), null, 2)}\n`,
  },
  markdown: {
    extensions: [".md", ".markdown"],
    render: async (subject) => (await import("./markdown.js")).renderMarkdown((await subjects()).documentOf(subject)),
  },
  html: {
    extensions: [".html", ".htm"],
    render: async (subject) =>
      (await import("./html/page.js")).renderHtml((await import("./illustrated.js")).illustrated(subject)),
  },
  junit: { extensions: [".xml"], render: async (subject) => (await import("./junit.js")).renderJunit(subject) },
  hlog: { extensions: [".hlog"], render: async (subject) => (await import("./hlog.js")).renderHlog(subject.details) },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
