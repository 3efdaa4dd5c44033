import { type Adoption, type Bench, isInside } from "./adoption.js";
import { type Component, words } from "./agent.js";

const ALL_FILES = "{{logRegex}}";
const NO_FILE = "(?!)";

/** A place that a source reads from, other than the benchmark's log folder. */
interface Place {
  source: Component;
  key: string;
  path: string;
}

function placesOf(adoption: Adoption): Place[] {
  return adoption.all("sources", "taildir", "spooldir").flatMap((source) => {
    const groups = words(source.get("filegroups")).map((group) => `filegroups.${group}`);
    return (source.type === "taildir" ? groups : ["spoolDir"]).flatMap((key) => {
      const path = source.get(key);
      return path === undefined || isInside("logDir", path) ? [] : { source, key, path };
    });
  });
}

/** How many log files the agent needs, for each place that it reads to have one. */
export function filesWanted(adoption: Adoption): number {
  return placesOf(adoption).length;
}

/** The log files are dealt among the places that the agent reads, so that no line is shipped twice. */
export function adoptInputs(adoption: Adoption, bench: Bench): void {
  const places = placesOf(adoption);
  if (bench.input === "kafka") {
    for (const source of adoption.all("sources", "taildir", "spooldir", "exec")) {
      adoption.refuse(source, "reads files, but the load goes into Kafka. Remove load.into.");
    }
    return;
  }
  for (const [index, { source, key }] of places.entries()) {
    const share = adoption.files.filter((_, at) => at % places.length === index);
    const regex = places.length === 1 ? ALL_FILES : share.length > 0 ? bench.regexOf(share) : NO_FILE;
    if (regex === NO_FILE) {
      adoption.remarks.push(`${source.id}.${key} gets no log file. Raise load.files to load it too.`);
    }
    if (source.type === "taildir") {
      source.set(key, `{{logDir}}/${regex}`);
    } else {
      source.set(key, "{{logDir}}");
      source.set("includePattern", regex);
      source.remove(/^ignorePattern$/);
      // By default it is inside the spooling directory, which several sources may now share.
      source.set("trackerDir", stateOf(source, "tracker"));
    }
  }
  for (const source of adoption.all("sources", "spooldir")) {
    if (bench.input !== "spool") {
      adoption.refuse(source, "takes only finished files. Add load.spool: { every: 100ms }.", "spool");
    }
    if (
      !/^(line|org\.apache\.flume\.serialization\.LineDeserializer\$Builder)$/i.test(
        source.get("deserializer") ?? "line",
      )
    ) {
      adoption.refuse(source, "has a deserializer other than LINE, and the load is lines of text.");
    }
    if (bench.ownsLogDir) continue;
    // It renames or deletes whatever it takes, and others may have files in this folder.
    if (!places.some((place) => place.source === source)) source.set("includePattern", ALL_FILES);
    if (!source.get("trackerDir")) source.set("trackerDir", stateOf(source, "tracker"));
  }
  for (const source of adoption.all("sources", "exec").filter((each) => !tailsOurFiles(each))) {
    adoption.refuse(
      source,
      "runs a command, and Tailmark cannot tell what that touches. " +
        "One that only tails the log folder is fine: tail -F {{logFile}}.",
    );
  }
}

function tailsOurFiles(source: Component): boolean {
  const [program = "", ...rest] = words(source.get("command"));
  const isPlain = (word: string): boolean =>
    /^[-+\d][\w+=.-]*$/.test(word) || word === "{{logFile}}" || (isInside("logDir", word) && !/[;&|<>$`()]/.test(word));
  const shell = source.get("shell") ?? "sh -c";
  return /^(\/[\w/]+\/)?tail$/.test(program) && rest.every(isPlain) && /^(\/[\w/]+\/)?(ba|da|z)?sh -c$/.test(shell);
}

function stateOf({ kind, slug }: Component, name: string): string {
  return `{{workDir}}/${kind}-${slug}/${name}`;
}

/** A key that is absent needs no change: its default lies under `user.home`, which is the work folder. */
export function adoptState(adoption: Adoption): void {
  const move = (component: Component, key: string): void => {
    const paths =
      component
        .get(key)
        ?.split(",")
        .map((path) => path.trim())
        .filter(Boolean) ?? [];
    if (paths.every((path) => isInside("workDir", path))) return;
    const moved = paths.map((_, index) => stateOf(component, `${key}-${index + 1}`));
    component.set(key, key === "dataDirs" ? moved.join(",") : stateOf(component, key));
  };
  for (const source of adoption.all("sources", "taildir")) move(source, "positionFile");
  for (const source of adoption.all("sources", "spooldir")) move(source, "trackerDir");
  for (const channel of adoption.all("channels", "file", "spillablememory")) {
    for (const key of ["checkpointDir", "backupCheckpointDir", "dataDirs"]) move(channel, key);
    if (channel.keys(/^encryption\./).length > 0) adoption.refuse(channel, "reads a key store, to encrypt its events.");
  }
  for (const channel of adoption.all("channels", "jdbc")) {
    if (channel.keys(/(driver\.url|connection\.properties\.file)$|(^|\.)sysprop\./).length > 0) {
      adoption.refuse(channel, "keeps its events in a database of its own choosing.");
    }
  }
  for (const sink of adoption.all("sinks", "file_roll")) {
    move(sink, "sink.directory");
    const folder = sink.get("sink.directory");
    if (folder) adoption.folders.push(folder);
  }
}
