import { propertyLine } from "./agent.js";

/** The properties that say who a Java Kafka client is, and whom it trusts. */
export const SECURITY_PROPERTY = /(security|ssl|sasl)\.|config\.providers/;

/** Lines that give each client, known by its prefix, the security settings among Java client `properties`. */
export function securityLines(clients: readonly string[], properties: Readonly<Record<string, string>>): string[] {
  const settings = Object.entries(properties).filter(([key]) => key.search(SECURITY_PROPERTY) === 0);
  return clients.flatMap((prefix) => settings.map(([key, value]) => propertyLine(prefix + key, value)));
}
