import { type MessagePort, parentPort, Worker, workerData } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { Failure, messageOf } from "../failure/failure.js";

/** What a thread tells its owner unasked. */
type Notice<Event> = { event: Event } | { failure: string };

export interface ThreadListener<Event> {
  onEvent(event: Event): void;
  /** The thread's work has ended for good. */
  onFailure(failure: Failure): void;
}

export interface Thread<Api extends object> extends AsyncDisposable {
  api: BirpcReturn<Api, object>;
}

/** Nothing that the threads allocate lives long, so a small nursery keeps memory flat and collections short. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 8 };

function connect<Remote extends object>(port: Worker | MessagePort, local: object): BirpcReturn<Remote, object> {
  return createBirpc<Remote, object>(local, {
    post: (message) => port.postMessage(message, []),
    on: (handle) => port.on("message", (message) => "t" in message && handle(message)),
    timeout: -1,
  });
}

/** Starts the module at `url`, which calls `serve`. Its events arrive in order with its answers. */
export function startThread<Api extends object, Event>(
  url: URL,
  settings: unknown,
  listener: ThreadListener<Event>,
): Thread<Api> {
  const worker = new Worker(url, { workerData: settings, resourceLimits: RESOURCE_LIMITS, execArgv: [] });
  const api = connect<Api>(worker, {});
  worker.on("message", (notice: Notice<Event>) => {
    if ("event" in notice) listener.onEvent(notice.event);
    else if ("failure" in notice) listener.onFailure(new Failure("broken", notice.failure));
  });
  worker.on("error", (error: Error) => {
    const failure = new Failure("broken", `A thread of the harness crashed: ${error.stack}`);
    api.$close(failure);
    listener.onFailure(failure);
  });
  return {
    api,
    async [Symbol.asyncDispose]() {
      await worker.terminate();
    },
  };
}

export interface Owner<Event> {
  /** `moved` are handed over instead of being copied. */
  emit(event: Event, moved?: ArrayBuffer[]): void;
  fail(error: unknown): void;
}

export async function serve<Settings, Event>(
  create: (settings: Settings, owner: Owner<Event>) => object | Promise<object>,
): Promise<void> {
  const port = parentPort!;
  const notify = (notice: Notice<Event>, moved: ArrayBuffer[] = []): void => port.postMessage(notice, moved);
  const owner: Owner<Event> = {
    emit: (event, moved) => notify({ event }, moved),
    fail: (error) => notify({ failure: messageOf(error) }),
  };
  connect(port, await create(workerData, owner));
}
