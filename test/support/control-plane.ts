// A real Kubernetes API server and its controllers, on loopback. With no node, pods are created and stay pending.
import { execFileSync, spawnSync } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import getPort from "get-port";
import { vi } from "vitest";
import { createScratch } from "#dist/stack/scratch.js";
import { startService } from "#dist/stack/service.js";

export async function startControlPlane() {
  await using starting = new AsyncDisposableStack();
  const { dir } = starting.use(createScratch());
  const file = (name, text) => {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  };
  const start = async (program, flags) => {
    const command = [program, ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)];
    starting.use(await startService({ command, cwd: dir, logPath: join(dir, `${program}.log`), stopGraceMs: 0 }));
  };
  const [store, peers, port] = [await getPort(), await getPort(), await getPort()];
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = file("key.pem", privateKey.export({ type: "pkcs1", format: "pem" }));
  const kubeconfig = file(
    "kubeconfig",
    JSON.stringify({
      "current-context": "test",
      clusters: [
        {
          name: "test",
          cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": join(dir, "apiserver.crt") },
        },
      ],
      users: [{ name: "test", user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    }),
  );
  const env = { ...process.env, KUBECONFIG: kubeconfig, HOME: dir };

  const etcd = `http://127.0.0.1:${store}`;
  await start("etcd", {
    "listen-client-urls": etcd,
    "advertise-client-urls": etcd,
    "listen-peer-urls": `http://127.0.0.1:${peers}`,
  });
  await start("kube-apiserver", {
    "etcd-servers": etcd,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": port,
    "endpoint-reconciler-type": "none",
    "cert-dir": dir,
    "token-auth-file": file("tokens.csv", `${token},admin,admin,system:masters\n`),
    "service-cluster-ip-range": "10.96.0.0/24",
    "service-account-key-file": key,
    "service-account-signing-key-file": key,
    "service-account-issuer": "test",
  });
  const isReady = () => spawnSync("kubectl", ["get", "--raw", "/readyz"], { env }).status === 0;
  await vi.waitUntil(isReady, { timeout: 120_000, interval: 500 });
  await start("kube-controller-manager", {
    kubeconfig,
    "secure-port": 0,
    "leader-elect": false,
    controllers: "job,serviceaccount",
  });

  const owned = starting.move();
  const call =
    (program) =>
    (...args) =>
      execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" });
  return { kubectl: call("kubectl"), helm: call("helm"), [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
