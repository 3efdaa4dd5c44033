import { type Address, formatAddress, type Security } from "./access.js";
import { Link } from "./link.js";

/** A kept connection to each broker that is asked for. One that fails is opened anew when it is next needed. */
export class Links implements Disposable {
  private readonly kept = new Map<string, { link: Link; opened: Promise<Link> }>();
  private isClosed = false;

  constructor(private readonly security: Security) {}

  async use<T>(address: Address, work: (link: Link) => Promise<T>): Promise<T> {
    if (this.isClosed) throw new Error("the connection was closed");
    const key = formatAddress(address);
    // A broker closes a connection that has been idle for ten minutes.
    if (this.kept.get(key)?.link.hasEnded !== false) {
      const link = new Link(address, this.security);
      this.kept.set(key, { link, opened: link.open() });
    }
    const { link, opened } = this.kept.get(key)!;
    try {
      return await work(await opened);
    } catch (error) {
      link[Symbol.dispose]();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.isClosed = true;
    for (const { link } of this.kept.values()) link[Symbol.dispose]();
  }
}
