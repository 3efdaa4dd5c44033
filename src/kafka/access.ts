export interface Address {
  host: string;
  port: number;
}

/** Every store has been opened and turned into PEM by now, so a bad one is found before anything starts. */
export interface Tls {
  /** Node's own authorities when absent. */
  ca?: string[];
  identity?: { key: string; cert: string };
  verifyChain: boolean;
  verifyHost: boolean;
}

export interface PasswordLogin {
  mechanism: "PLAIN" | "SCRAM-SHA-256" | "SCRAM-SHA-512";
  username: string;
  password: string;
}

export interface TokenLogin {
  mechanism: "OAUTHBEARER";
  /** An http or https endpoint that takes client credentials, or a file that holds a token. */
  endpoint: string;
  endpointCa?: string[];
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  extensions: Record<string, string>;
}

export interface Security {
  tls?: Tls;
  sasl?: PasswordLogin | TokenLogin;
}

/** All that it takes to reach a cluster. Plain data, so that a thread can be handed it. It is never stored or shown. */
export interface Access extends Security {
  brokers: Address[];
}

/** Reads `host:port` or `[IPv6]:port`. A part that is left out must be in `defaults`. */
export function parseAddress(text: string, defaults: Partial<Address> = {}): Address | undefined {
  const [whole, ipv6, name, digits] = /^(?:\[([\da-f:.]+)\]|([\w.-]*))(?::(\d{1,5}))?$/i.exec(text) ?? [];
  const host = ipv6 ?? (name || defaults.host);
  const port = Number(digits ?? defaults.port);
  return whole && host && port <= 65_535 ? { host, port } : undefined;
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}
