// Which servers a project's tests expect, and under which names.
import { SERVICE_NAMES, type ServiceName } from "../../config/repository-services.js";
import type { Job, Values } from "../ci/workflows.js";

/** Matches the name of an image or an action. An exporter or a proxy is not the server. */
const SIGNS: Record<ServiceName, RegExp> = {
  postgres:
    /^(?:(?:action-)?setup-)?(?:postgres(?:ql)?|postgis|pgvector|timescaledb)(?:-action|-ha)?$/,
  redis:
    /^(?:(?:actions?-)?setup-)?(?:redis|valkey)(?:-stack(?:-server)?|-github-action|-action)?$/,
};

/** A line of a step that starts one. */
const STARTS: Record<ServiceName, RegExp> = {
  postgres:
    /\b(?:systemctl start postgresql|service postgresql start|docker run .* postgres(?::|\s|$))/m,
  redis: /\b(?:systemctl start redis|service redis\S* start|docker run .* redis(?::|\s|$))/m,
};

export interface WantedService {
  name: ServiceName;
  /** The file that asks for it. */
  source: string;
  /** Its container's variables, or its action's inputs. */
  settings: Values;
  /** The variables with which the tests find it. */
  clientEnv: Values;
  /** What a job in a container calls it. */
  hostNames: string[];
  /** Where the workflow publishes it. */
  ports: number[];
}

/** `configured` is forge.yml's list. A workflow still says which user and database it has. */
export function wantedServices(
  configured: readonly ServiceName[] | undefined,
  jobs: readonly Job[],
  env: Values,
): WantedService[] {
  const usable = jobs.filter(({ onLinux, deploys }) => onLinux && !deploys);

  return SERVICE_NAMES.flatMap((name) => {
    const [found] = usable.flatMap((job) => inJob(name, job));
    if (!(configured ? configured.includes(name) : found)) return [];

    const wanted = found ?? {
      name,
      source: "",
      settings: {},
      clientEnv: {},
      hostNames: [],
      ports: [],
    };
    const source = configured ? "forge.yml" : wanted.source;
    return { ...wanted, source, clientEnv: { ...wanted.clientEnv, ...env } };
  });
}

/** The images of a job's services that Forge has no server for. */
export function unknownServices(job: Job | undefined): string[] {
  const names = (job?.services ?? []).map(({ name, image }) => kindOf(image) || name);
  return names.filter((it) => !Object.values(SIGNS).some((sign) => sign.test(it)));
}

function inJob(name: ServiceName, job: Job): WantedService[] {
  const clientEnv = Object.fromEntries(
    [job, ...job.steps].flatMap(({ env }) => Object.entries(env.plain)),
  );
  const common = { name, source: job.file, clientEnv };

  const containers = job.services
    .filter((it) => SIGNS[name].test(kindOf(it.image) || it.name))
    .map((it) => ({
      ...common,
      settings: it.env.plain,
      hostNames: /^[\w.-]+$/.test(it.name) ? [it.name] : [],
      ports: it.ports.flatMap((port) => /(\d+):\d+(?:\/tcp)?$/.exec(port)?.[1] ?? []).map(Number),
    }));
  const steps = job.steps
    .filter(({ uses, run }) => SIGNS[name].test(kindOf(uses)) || STARTS[name].test(run))
    .map(({ inputs }) => ({ ...common, settings: inputs.plain, hostNames: [], ports: [] }));

  return [...containers, ...steps];
}

/** Without its registry, owner and tag. Empty if only CI knows it. */
function kindOf(image: string): string {
  const known = image.replace(/\$\{\{.*?\}\}/g, "").toLowerCase();
  return known.split("/").at(-1)?.split(/[:@]/)[0] ?? "";
}
