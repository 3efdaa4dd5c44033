import { createRequire } from "node:module";

/** Node 20 has no `AsyncDisposableStack` of its own. */
export const Owned: AsyncDisposableStackConstructor = createRequire(import.meta.url)(
  "disposablestack/AsyncDisposableStack/implementation",
);
