import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { parse } from "dot-properties";
import type { ConfigFile } from "../record/setup.js";
import { words } from "./agent.js";

const SCRIPT_LIMIT_MS = 30_000;

/** JVM options that open a port, report to a server, or write to the production agent's files. */
const REACHES_OUT =
  /^-(D(com\.sun\.management\.|flume\.(monitoring|log|root\.logger)|log4j|java\.io\.tmpdir|user\.home)|agentlib:jdwp|Xrunjdwp|javaagent|agentpath|Xlog|XX:(\+UseGCLogFileRotation|HeapDumpPath|ErrorFile|LogFile|On\w*Error|StartFlightRecording|FlightRecorderOptions))/;

/** What the shell sets, and what goes on the command line instead. */
const NOT_PASSED_ON = /^(_|SHLVL|(OLD)?PWD|JAVA_HOME|(FLUME_)?JAVA_OPTS|FLUME_CLASSPATH|FLUME_JAVA_LIBRARY_PATH)$/;

/** Without these, the installation's own logging would write to the production agent's log, and hide errors from us. */
const LOGGING: ConfigFile[] = [
  {
    name: "log4j2-console.properties",
    text: `appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d %p %c{1} %m%n
rootLogger.level = WARN
rootLogger.appenderRef.out.ref = out
`,
  },
  {
    name: "log4j1-console.properties",
    text: `log4j.rootLogger = WARN, out
log4j.appender.out = org.apache.log4j.ConsoleAppender
log4j.appender.out.layout = org.apache.log4j.PatternLayout
log4j.appender.out.layout.ConversionPattern = %d %p %c{1} %m%n
`,
  },
];

export interface Installation {
  version: string;
  classpath: string[];
  javaHome?: string;
  javaOptions: string[];
  env: Record<string, string>;
  configs: ConfigFile[];
  notes: string[];
}

/**
 * What `bin/flume-ng` would start from `home`. The script itself is not run, since it gives no way to see the JVM's
 * options, or to leave out those that belong to the production agent.
 */
export function readInstallation(home: string, confDir: string, env: Record<string, string>): Installation {
  const version = filesIn(join(home, "lib"))
    .map((path) => /flume-ng-core-(\d[^/]*)\.jar$/.exec(path)?.[1])
    .find(Boolean);
  if (!version)
    throw new Error(`There is no lib/flume-ng-core-VERSION.jar in ${home}. Name the folder that holds Flume's lib.`);

  const before: NodeJS.ProcessEnv = { ...process.env, JAVA_OPTS: "", FLUME_HOME: home, ...env };
  const script = join(confDir, "flume-env.sh");
  const after = existsSync(script) ? environmentAfter(script, before) : before;
  const changed = Object.entries(after).filter(([key, value]) => value !== before[key] && !NOT_PASSED_ON.test(key));

  const plugins = filesIn(join(home, "plugins.d"));
  const inPlugins = (folder: string): string[] => plugins.map((plugin) => join(plugin, folder)).filter(existsSync);
  const jarDirs = [...inPlugins("lib"), ...inPlugins("libext")];
  const pathList = (value = ""): string[] => value.split(delimiter).filter(Boolean);
  const native = [...pathList(after.FLUME_JAVA_LIBRARY_PATH), ...inPlugins("native")].join(delimiter);
  const options = words(`${after.JAVA_OPTS ?? ""} ${after.FLUME_JAVA_OPTS ?? ""}`);
  const leftOut = options.filter((option) => REACHES_OUT.test(option)).map((option) => option.split("=")[0]);
  return {
    version,
    classpath: [
      confDir,
      join(home, "lib", "*"),
      ...pathList(after.FLUME_CLASSPATH),
      ...jarDirs.map((dir) => join(dir, "*")),
    ],
    javaHome: after.JAVA_HOME === process.env.JAVA_HOME ? undefined : after.JAVA_HOME,
    javaOptions: [
      ...options.filter((option) => !REACHES_OUT.test(option)),
      ...(native ? [`-Djava.library.path=${native}`] : []),
      `-Dlog4j.configurationFile={{configDir}}/${LOGGING[0]!.name}`,
      `-Dlog4j.configuration=file:{{configDir}}/${LOGGING[1]!.name}`,
    ],
    env: { ...(Object.fromEntries(changed) as Record<string, string>), ...(native && { LD_LIBRARY_PATH: native }) },
    configs: [...LOGGING, ...(jarDirs.length > 0 ? [listPlugins(home, jarDirs)] : [])],
    notes:
      leftOut.length > 0
        ? [`Left out of the options in ${script}, since they open a port or write elsewhere: ${leftOut.join(" ")}`]
        : [],
  };
}

function filesIn(dir: string): string[] {
  return existsSync(dir)
    ? readdirSync(dir)
        .sort()
        .map((name) => join(dir, name))
    : [];
}

function environmentAfter(script: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const text = readFileSync(script, "utf8");
  if (/^\uFEFF|\r/.test(text))
    throw new Error(`The file ${script} has Windows line ends or a BOM, which bash misreads.`);
  const dump = 'set -a; source "$0" >/dev/null; exec "$1" -p "JSON.stringify(process.env)"';
  try {
    execFileSync("bash", ["-n", script], { stdio: "ignore" });
    const options = { env, timeout: SCRIPT_LIMIT_MS, stdio: "pipe", encoding: "utf8" } as const;
    return JSON.parse(execFileSync("bash", ["-c", dump, script, process.execPath], options));
  } catch {
    // What it printed may hold a password.
    throw new Error(`The file ${script} did not run to its end. See why with: bash ${script}`);
  }
}

/** So that a new build of a plugin shows when two runs are compared. */
function listPlugins(home: string, jarDirs: string[]): ConfigFile {
  const jars = jarDirs.flatMap(filesIn).filter((path) => statSync(path).isFile());
  const digest = (path: string): string => createHash("sha256").update(readFileSync(path)).digest("hex");
  return { name: "plugins.sha256", text: jars.map((path) => `${digest(path)}  ${relative(home, path)}\n`).join("") };
}

/** From 1.10, Flume takes default arguments from a file in these folders, and some win over the config that we give it. */
export function checkDefaultArguments(classpath: string[]): void {
  for (const path of ["/etc/flume", ...classpath].map((dir) => join(dir, "flume.opts")).filter(existsSync)) {
    const risky = Object.keys(parse(readFileSync(path, "latin1"))).find((key) =>
      /^-*(u|conf-uri|z|zkConnString|prov|conf-provider|b|backup-directory)$/.test(key),
    );
    if (risky) {
      throw new Error(
        `The file ${path} sets ${risky}, so Flume would load or overwrite the production config. ` +
          "Move that setting to the production agent's command line, or measure on another machine.",
      );
    }
  }
}
