import type { Security, Tls } from "../kafka/access.js";
import type { ClientProperties } from "./client-properties.js";

const LOGIN_MODULES = {
  PLAIN: "org.apache.kafka.common.security.plain.PlainLoginModule",
  SCRAM: "org.apache.kafka.common.security.scram.ScramLoginModule",
  OAUTHBEARER: "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule",
};

/**
 * The security settings with which a Java pipeline that we start gets into the cluster. A Java client's file is
 * passed on, since an old client may read only its kind of store. A librdkafka client's is translated.
 */
export function javaClientProperties(properties: ClientProperties, { tls, sasl }: Security): Record<string, string> {
  const own = (prefix: string): Record<string, string> =>
    Object.fromEntries(
      properties.keysUnder(prefix).map((key) => {
        const value = properties.get(key) ?? "";
        return [key, key.endsWith(".location") && value ? properties.locate(value) : value];
      }),
    );
  return {
    "security.protocol": `${sasl ? "SASL_" : ""}${tls ? "SSL" : "PLAINTEXT"}`,
    ...(tls && (properties.isLibrdkafka ? pemStores(tls) : own("ssl."))),
    ...(sasl && login(sasl)),
    // Only the user's file knows which callback class their client has for tokens.
    ...(sasl?.mechanism === "OAUTHBEARER" && !properties.isLibrdkafka && own("sasl.")),
  };
}

function pemStores({ ca, identity, verifyHost }: Tls): Record<string, string> {
  return {
    ...(ca && { "ssl.truststore.type": "PEM", "ssl.truststore.certificates": ca.join("\n") }),
    ...(identity && {
      "ssl.keystore.type": "PEM",
      "ssl.keystore.key": identity.key,
      "ssl.keystore.certificate.chain": identity.cert,
    }),
    ...(!verifyHost && { "ssl.endpoint.identification.algorithm": "" }),
  };
}

function login(sasl: NonNullable<Security["sasl"]>): Record<string, string> {
  const jaas = (module: string, options: Record<string, string | undefined>): Record<string, string> => {
    const given = Object.entries(options).flatMap(([name, value]) => (value ? `${name}=${JSON.stringify(value)}` : []));
    return { "sasl.mechanism": sasl.mechanism, "sasl.jaas.config": `${module} required ${given.join(" ")};` };
  };
  if (sasl.mechanism !== "OAUTHBEARER") {
    const { mechanism, username, password } = sasl;
    return jaas(LOGIN_MODULES[mechanism === "PLAIN" ? "PLAIN" : "SCRAM"], { username, password });
  }
  const { endpoint, clientId, clientSecret, scope } = sasl;
  return {
    ...jaas(LOGIN_MODULES.OAUTHBEARER, { clientId, clientSecret, scope }),
    "sasl.oauthbearer.token.endpoint.url": endpoint,
    "sasl.login.callback.handler.class": "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler",
  };
}
