import { EXIT, Failure } from "../failure/failure.js";

/** npm passes a Ctrl-C on to a child that has already had it, and that must not count as a second one. */
const ECHO_MS = 2000;

/** Aborts on the first request to stop, so that what was measured is kept. A later one exits at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstMs = 0;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      if (controller.signal.aborted && performance.now() - firstMs > ECHO_MS) process.exit(EXIT.interrupted);
      firstMs ||= performance.now();
      controller.abort(new Failure("interrupted", `The run was interrupted by ${name}.`));
    });
  }
  return controller.signal;
}
