import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import {
  type ContainerRuntimeClient,
  GenericContainer,
  getContainerRuntimeClient,
  ImageName,
  Wait,
} from "testcontainers";
import { Failure, messageOf } from "../failure/failure.js";
import { containerUsage } from "../probes/container.js";
import { type Container, type Exit, envOf, type Launch, type Life, type Runner } from "./launch.js";
import { onHarnessDeath } from "./watchdog.js";

type Handle = ReturnType<ContainerRuntimeClient["container"]["getById"]>;

/** Readiness is for probe lines to prove, whatever health check the image has. */
const NO_WAIT = Object.assign(Wait.forAll([]), { waitUntilReady: async () => {} });

async function findEngine(): Promise<ContainerRuntimeClient> {
  const engine = await getContainerRuntimeClient().catch(() => {
    throw new Failure(
      "broken",
      "No container engine answers, and this scenario needs one.\n" +
        "Start Docker, and check that `docker ps` works for this user, or set DOCKER_HOST.",
    );
  });
  const { socketPath, host } = engine.container.dockerode.modem as { socketPath?: string; host?: string };
  if (socketPath || /^(localhost|127\.[\d.]+|::1)$/.test(host ?? "")) return engine;
  throw new Failure(
    "broken",
    `The container engine is on ${host}, and Tailmark shares folders and loopback with its containers.\n` +
      "Point DOCKER_HOST at an engine on this machine.",
  );
}

/** Pulls the image if the engine lacks it. */
export async function imageId(image: string, signal: AbortSignal, onPull: () => void): Promise<string> {
  const engine = await findEngine();
  const name = ImageName.fromString(image);
  try {
    if (!(await engine.image.exists(name))) {
      onPull();
      await Promise.race([engine.image.pull(name), once(signal, "abort")]);
    }
    return (await engine.container.dockerode.getImage(image).inspect()).Id;
  } catch (error) {
    signal.throwIfAborted();
    throw new Failure(
      "broken",
      `Cannot get the image ${image}: ${messageOf(error)}\nCheck its name, or pull or build it first.`,
    );
  }
}

/**
 * On the host's network, so that a container is reached, and reaches others, exactly as a process would: on
 * loopback, with no proxy or bridge adding to the latency.
 */
export function containerRunner(launch: Launch, container: Container): Runner {
  const name = `tailmark-${randomUUID()}`;
  // Testcontainers' reaper does this too, but later, and only where it is switched on.
  const watchdog = onHarnessDeath(["docker", "rm", "--force", "--volumes", name]);
  let handle: Handle | undefined;
  return {
    async begin() {
      const engine = await findEngine();
      const isFirst = !handle;
      handle ??= engine.container.getById(name);
      try {
        await (isFirst
          ? describe(launch, container, await imageEnv(engine, container.image))
              .withName(name)
              .start()
          : handle.start());
        return await follow(handle, launch.logPath);
      } catch (error) {
        throw new Failure(
          "broken",
          `Cannot start a container of ${container.image}: ${messageOf(error)}\nCheck the image, its command and its limits.`,
        );
      }
    },
    async [Symbol.asyncDispose]() {
      await handle?.remove({ force: true, v: true }).catch(() => {});
      watchdog[Symbol.dispose]();
    },
  };
}

async function imageEnv({ container }: ContainerRuntimeClient, image: string): Promise<Record<string, string>> {
  const { Config } = await container.dockerode.getImage(image).inspect();
  return Object.fromEntries((Config?.Env ?? []).map((variable) => variable.split(/=(.*)/s, 2)));
}

function describe(
  launch: Launch,
  { image, mounts, cpus, memoryBytes, asOurUser }: Container,
  inherited: Record<string, string>,
): GenericContainer {
  const { command, cwd } = launch;
  const container = new GenericContainer(image)
    .withNetworkMode("host")
    .withBindMounts(mounts)
    .withEnvironment(envOf(launch, inherited))
    .withResourcesQuota({ cpu: cpus, memory: memoryBytes && memoryBytes / 2 ** 30 })
    .withWaitStrategy(NO_WAIT);
  if (command.length > 0) container.withEntrypoint([...command]);
  if (cwd) container.withWorkingDir(cwd);
  if (asOurUser) container.withUser(`${process.getuid!()}:${process.getgid!()}`);
  return container;
}

async function follow(handle: Handle, logPath: string): Promise<Life> {
  const { Id, State } = await handle.inspect();
  const since = Date.parse(State.StartedAt) / 1000 - 0.1;
  const output = await handle.logs({ follow: true, stdout: true, stderr: true, since });
  const log = new Writable({
    write(chunk: Buffer, _encoding, done) {
      appendFileSync(logPath, chunk);
      done();
    },
  });
  appendFileSync(logPath, "");
  handle.modem.demuxStream(output, log, log);
  const exited = (async (): Promise<Exit> => {
    try {
      const [{ StatusCode }] = await Promise.all([handle.wait(), finished(output)]);
      const { OOMKilled } = (await handle.inspect()).State;
      return {
        code: StatusCode,
        description: OOMKilled ? "was killed at its memory limit" : `exited with code ${StatusCode}`,
      };
    } catch (error) {
      return { code: null, description: `was lost by the container engine (${messageOf(error)})` };
    }
  })();
  return {
    exited,
    usage: async () => containerUsage(await handle.stats({ stream: false, "one-shot": true }), Id, State.Pid),
    java: () => undefined,
    async send(signal) {
      if (signal === "SIGSTOP") await handle.pause();
      else if (signal === "SIGCONT") await handle.unpause();
      // The engine refuses only when it has exited already.
      else await handle.kill({ signal }).catch(() => {});
    },
  };
}
