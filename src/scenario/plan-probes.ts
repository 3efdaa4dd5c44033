export interface EndpointSpec {
  format: "prometheus" | "jolokia" | "json";
  url: string;
  /** In these two, `${NAME}` stands for a variable in the environment of whoever reads the endpoint. */
  headers: Record<string, string>;
  login?: { user: string; password: string };
  everySeconds: number;
  series: { name: string; from: string; isCounter: boolean; unit: string }[];
}

export interface ProbePlan {
  /** The probes that need no settings. */
  builtIn: boolean;
  /** Whether the JVMs that we start are given a GC log and an agent. */
  jvm: boolean;
  groups: string[];
  endpoints: EndpointSpec[];
  /** Of a pipeline that is already running. */
  gcLog?: string;
  pidFile?: string;
}
