// Stands in for a kubelet: runs a pod's containers on Docker, with the user, mounts and limits that the pod asks for.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** `get(kind, name)` reads another object of the pod's namespace. Each of `hosts` leads to loopback. */
export function runPod({ metadata, spec }, { dir, get, hosts }) {
  const secretOf = (name) =>
    Object.fromEntries(Object.entries(get("secret", name).data).map(([key, value]) => [key, atob(value)]));
  const folders = new Map(
    spec.volumes.map(({ name, configMap, secret, persistentVolumeClaim }) => {
      const folder = join(dir, persistentVolumeClaim?.claimName ?? `${metadata.name}-${name}`);
      mkdirSync(folder, { recursive: true });
      chmodSync(folder, 0o777);
      const files = configMap ? get("configmap", configMap.name).data : secret ? secretOf(secret.secretName) : {};
      for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
      return [name, folder];
    }),
  );
  const lookUp = ({ secretKeyRef, fieldRef }) => {
    if (secretKeyRef) return secretOf(secretKeyRef.name)[secretKeyRef.key];
    const [, map, key] = /^metadata\.(\w+)\['(.*)'\]$/.exec(fieldRef.fieldPath);
    return metadata[map][key];
  };

  function run({ image, args = [], env = [], volumeMounts, securityContext }) {
    const values = Object.fromEntries(env.map(({ name, value, valueFrom }) => [name, value ?? lookUp(valueFrom)]));
    const name = `pod-${randomUUID()}`;
    const flags = [
      ...["--rm", "--network=host", `--name=${name}`, ...hosts.map((host) => `--add-host=${host}:127.0.0.1`)],
      `--user=${spec.securityContext.runAsUser}:${spec.securityContext.runAsGroup}`,
      `--read-only=${securityContext.readOnlyRootFilesystem}`,
      ...securityContext.capabilities.drop.map((capability) => `--cap-drop=${capability}`),
      ...Object.keys(values).map((key) => `--env=${key}`),
      ...volumeMounts.map(
        (mount) => `--volume=${folders.get(mount.name)}:${mount.mountPath}:${mount.readOnly ? "ro" : "rw"}`,
      ),
    ];
    const words = args.map((word) => word.replace(/\$\((\w+)\)/g, (_, key) => values[key]));
    const child = spawn("docker", ["run", ...flags, image, ...words], { env: { ...process.env, ...values } });
    onTestFinished(() => void (child.exitCode ?? execFileSync("docker", ["rm", "--force", name], { stdio: "ignore" })));
    let said = "";
    child.stderr.on("data", (text) => {
      said += text;
    });
    return { stdout: child.stdout.resume(), done: once(child, "close").then(([code]) => ({ code, said })) };
  }
  for (const sidecar of spec.initContainers ?? []) run(sidecar);
  return run(spec.containers[0]);
}
