import { isAbsolute, join } from "node:path";
import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { type Environment, parseEnvironment } from "./environment.js";
import { absolutePath } from "./paths.js";
import { pastedPrivateKey, storedPrivateKey } from "./private-key.js";

/** What any run needs, on GitHub or in a terminal. */
export interface WorkSettings {
  /** Absolute. */
  dataDir: string;
  sandbox: "bubblewrap" | "none";
  /** Hosts or URLs, as given. */
  extraRegistries: string[];
  /** Absolute. */
  toolchainFolders?: string[];
}

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

export interface AppSettings {
  appId: number;
  /** PEM. */
  privateKey: string;
  /** Absolute. Set only when the key was read from it. */
  privateKeyPath?: string;
  webhookSecret: string;
  webhookProxyUrl?: string;
  host: string;
  /** 0 asks for any free port. */
  port: number;
  githubApiUrl: string;
  logLevel: (typeof LOG_LEVELS)[number];
  databaseUrl?: string;
  concurrency: number;
  /** Lower case. */
  allowedOwners?: string[];
  dailyBudgetUsd?: number;
  runsPerPull: number;
  verificationsPerAuthor: number;
  retentionDays: number;
  diskBudgetGb: number;
  runDiskGb: number;
  adminToken?: string;
  /** Without a final slash. */
  publicUrl?: string;
}

const workSchema = z.object({
  HOME: z.string().optional(),
  XDG_DATA_HOME: z.string().optional(),
  FORGE_DATA_DIR: z.string().optional(),
  FORGE_SANDBOX: oneOf(["bubblewrap", "none"]).default("bubblewrap"),
  FORGE_TOOLCHAINS: z.string().optional(),
  FORGE_REGISTRIES: z
    .string()
    .transform(splitList)
    .refine((entries) => entries.every(isRegistry), "list hosts or URLs, separated by commas.")
    .optional(),
});

const appSchema = z.object({
  HOME: z.string().optional(),
  APP_ID: wholeNumber(1, "use the number shown as App ID in the App's settings on GitHub."),
  PRIVATE_KEY: z.string().optional(),
  PRIVATE_KEY_PATH: z.string().default(""),
  WEBHOOK_SECRET: z.string(),
  WEBHOOK_PROXY_URL: webUrl().optional(),
  HOST: z
    .string()
    .regex(/^([\w.-]+|[\da-f]*:[\da-f]*:[\w:.%]*)$/i, "use a host name or address, with no port.")
    .default("localhost"),
  PORT: wholeNumber(0, "use a port number, from 0 to 65535.", 65_535).default(3000),
  GHE_HOST: z
    .string()
    .refine(isHost, "use the server's host name alone, such as github.example.com.")
    .optional(),
  GHE_PROTOCOL: oneOf(["https", "http"]).default("https"),
  LOG_LEVEL: oneOf(LOG_LEVELS).default("info"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "use a URL such as postgres://user:password@host/database.")
    .optional(),
  FORGE_CONCURRENCY: wholeNumber(1, "use a whole number, 1 or more.").default(2),
  FORGE_ALLOWED_OWNERS: z
    .string()
    .transform((names) => splitList(names.toLowerCase()).map((name) => name.replace(/^@/, "")))
    .refine(
      (names) => names.length > 0 && names.every((name) => /^[\w-]+$/.test(name)),
      "list user or organisation names, separated by commas.",
    )
    .optional(),
  FORGE_DAILY_BUDGET_USD: z
    .string()
    .regex(/^(\d+|\d*\.\d+)$/, "use a number of dollars, such as 20 or 7.50.")
    .transform(Number)
    .optional(),
  FORGE_RUNS_PER_PULL: wholeNumber(1, "use a whole number, 1 or more.").default(50),
  FORGE_VERIFICATIONS_PER_AUTHOR: wholeNumber(0, "use a whole number, 0 or more.").default(10),
  FORGE_RETENTION_DAYS: wholeNumber(1, "use a number of days, from 1 to 36500.", 36_500).default(
    30,
  ),
  FORGE_DISK_BUDGET_GB: wholeNumber(1, "use a whole number of gigabytes, 1 or more.").default(30),
  FORGE_RUN_DISK_GB: wholeNumber(1, "use a whole number of gigabytes, 1 or more.").default(20),
  FORGE_ADMIN_TOKEN: z.string().optional(),
  FORGE_PUBLIC_URL: webUrl().optional(),
});

export const OPERATOR_VARIABLES = Object.keys({ ...workSchema.shape, ...appSchema.shape });

export function parseWorkSettings(env: Environment): WorkSettings {
  const values = parseEnvironment(workSchema, env);
  const xdg = values.XDG_DATA_HOME;

  // The XDG specification says to ignore a relative path.
  const dataHome = xdg && isAbsolute(xdg) ? xdg : "~/.local/share";

  return {
    dataDir: absolutePath(values.FORGE_DATA_DIR ?? join(dataHome, "forge"), values.HOME),
    sandbox: values.FORGE_SANDBOX,
    extraRegistries: values.FORGE_REGISTRIES ?? [],
    toolchainFolders: values.FORGE_TOOLCHAINS?.split(",")
      .filter((folder) => folder.trim())
      .map((folder) => absolutePath(folder.trim(), values.HOME)),
  };
}

/** As in Probot, `PRIVATE_KEY` wins over `PRIVATE_KEY_PATH`. */
export function parseAppSettings(env: Environment): AppSettings {
  requireCredentials(env);

  const values = parseEnvironment(appSchema, env);
  const privateKeyPath = absolutePath(values.PRIVATE_KEY_PATH, values.HOME);
  const key = values.PRIVATE_KEY
    ? { privateKey: pastedPrivateKey(values.PRIVATE_KEY) }
    : { privateKey: storedPrivateKey(privateKeyPath), privateKeyPath };

  return {
    appId: values.APP_ID,
    ...key,
    webhookSecret: values.WEBHOOK_SECRET,
    webhookProxyUrl: values.WEBHOOK_PROXY_URL,
    host: values.HOST,
    port: values.PORT,
    githubApiUrl: apiUrlOf(values.GHE_HOST, values.GHE_PROTOCOL),
    logLevel: values.LOG_LEVEL,
    databaseUrl: values.DATABASE_URL,
    concurrency: values.FORGE_CONCURRENCY,
    allowedOwners: values.FORGE_ALLOWED_OWNERS,
    dailyBudgetUsd: values.FORGE_DAILY_BUDGET_USD,
    runsPerPull: values.FORGE_RUNS_PER_PULL,
    verificationsPerAuthor: values.FORGE_VERIFICATIONS_PER_AUTHOR,
    retentionDays: values.FORGE_RETENTION_DAYS,
    diskBudgetGb: values.FORGE_DISK_BUDGET_GB,
    runDiskGb: values.FORGE_RUN_DISK_GB,
    adminToken: values.FORGE_ADMIN_TOKEN,
    publicUrl: values.FORGE_PUBLIC_URL?.replace(/\/+$/, ""),
  };
}

/** Only an Enterprise Server has its API at `/api/v3`. github.com and NAME.ghe.com have a host for it. */
export function apiUrlOf(host: string | undefined, protocol: string): string {
  const hosted = /^(?:www\.|api\.)?(github\.com|[\w-]+\.ghe\.com)$/i.exec(host || "github.com");
  return hosted ? `https://api.${hosted[1]?.toLowerCase()}` : `${protocol}://${host}/api/v3`;
}

/** Names everything that is missing at once, so that one edit is enough. */
function requireCredentials(env: Environment): void {
  const missing = [["APP_ID"], ["PRIVATE_KEY", "PRIVATE_KEY_PATH"], ["WEBHOOK_SECRET"]]
    .filter((names) => !names.some((name) => env[name]?.trim()))
    .map(([name, alternative]) => (alternative ? `${name} (or ${alternative})` : `${name}`));
  if (missing.length === 0) return;

  const [verb, them] = missing.length === 1 ? ["is", "it"] : ["are", "them"];
  const advice =
    missing.length === 3
      ? 'run "forge setup" (in a checkout, "npm run setup") to register the App.'
      : `copy ${them} from the App's settings on GitHub into .env or the environment.`;

  throw new UserError(`${new Intl.ListFormat("en-GB").format(missing)} ${verb} not set: ${advice}`);
}

function oneOf<const Option extends string>(options: readonly Option[]): z.ZodType<Option> {
  const known = z.enum(options, `use one of ${options.join(", ")}.`);
  return z.preprocess((value) => String(value).toLowerCase(), known);
}

function wholeNumber(
  min: number,
  advice: string,
  max = Number.MAX_SAFE_INTEGER,
): z.ZodType<number> {
  return z
    .string()
    .regex(/^\d+$/, advice)
    .transform(Number)
    .refine((value) => value >= min && value <= max, advice);
}

function webUrl(): z.ZodType<string> {
  return z.url({ protocol: /^https?$/, error: "use a URL that starts with https:// or http://." });
}

function splitList(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}

/** With or without a port. */
function isHost(text: string): boolean {
  return /^[\w.:[\]-]+$/.test(text) && URL.canParse(`https://${text}`);
}

function isRegistry(text: string): boolean {
  return /^https?:\/\//i.test(text) ? URL.canParse(text) : isHost(text);
}
