import { randomBytes } from "node:crypto";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { loadEnvironment } from "../../config/dotenv.js";
import type { Environment } from "../../config/environment.js";
import { parseModelSettings } from "../../config/model.js";
import { UserError } from "../../domain/errors.js";
import { installUrl } from "../../github/inspect.js";
import {
  manifestForm,
  type RegisteredApp,
  readAppTemplate,
  redeemCode,
} from "../../github/manifest.js";
import {
  type AppChoices,
  type AppForm,
  appFormFrom,
  appFormSchema,
  appSettings,
  chooseApp,
} from "./app-form.js";
import { type Settings, saveSettings } from "./env-file.js";
import { PAGE_HEADERS } from "./frame.js";
import {
  hasModelKey,
  type ModelForm,
  modelFormFrom,
  modelFormSchema,
  modelSettings,
} from "./model-form.js";
import { tryModel } from "./model-trial.js";
import { appPage, donePage, handoverPage, modelPage, problemPage, type Summary } from "./pages.js";

const MAX_FORM_BYTES = 64 * 1024;

export interface SetupOptions {
  envFile: string;
  /** The real environment, which wins over the file. */
  env: Environment;
  /** Where the routes are served. */
  origin: string;
  /** The base URL of a smee server. */
  relay: string;
  /** What the person types next. There is no `start` when Forge starts by itself. */
  commands: Summary["commands"];
  onRegistered(app: RegisteredApp): void;
  /** Called as the last page is sent. */
  onDone(summary: Summary): void;
}

/** A trip to GitHub. Its keys are kept, so that a failed save can be tried again. */
interface Trip {
  choices: AppChoices;
  keys?: Promise<RegisteredApp>;
}

interface Setup extends SetupOptions {
  /** A secret, so that no web page or other user of this machine can fill in the forms. */
  home: string;
  /** By their `state`. */
  trips: Map<string, Trip>;
  saved: Record<string, string>;
  app?: RegisteredApp;
  /** What each form last sent, so that going back to it loses nothing. */
  typed: { app?: AppForm; model?: ModelForm };
}

/** The pages of `forge setup`, and the link that opens them. */
export function createSetupRoutes(options: SetupOptions): { routes: Hono; link: string } {
  const setup: Setup = { ...options, home: `/${secret()}`, trips: new Map(), saved: {}, typed: {} };
  const routes = new Hono();

  routes.use(bodyLimit({ maxSize: MAX_FORM_BYTES }), (context, next) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) context.header(name, value);
    return next();
  });

  routes.get(setup.home, (context) => showStep(setup, context));
  routes.post(`${setup.home}/app`, (context) => leaveForGitHub(setup, context));
  routes.get(`${setup.home}/app`, (context) => showHandover(setup, context));
  routes.get("/registered", (context) => returnFromGitHub(setup, context));
  routes.post(`${setup.home}/model`, (context) => chooseModel(setup, context));

  routes.notFound((context) =>
    context.html(problemPage("Not found", "Open the whole link that the terminal shows."), 404),
  );
  routes.onError((error, context) =>
    context.html(problemPage("Something is in the way", `${error.message} Then reload.`), 500),
  );

  return { routes, link: setup.origin + setup.home };
}

/** Once the App's keys are set, a second `forge setup` changes only the model. */
async function showStep(setup: Setup, context: Context): Promise<Response> {
  const env = settingsOf(setup);

  return isRegistered(env)
    ? context.html(
        modelPage({ ...modelFacts(setup), form: setup.typed.model ?? modelFormFrom(env) }),
      )
    : context.html(appPage({ ...setup, form: setup.typed.app ?? appFormFrom(env) }));
}

async function leaveForGitHub(setup: Setup, context: Context): Promise<Response> {
  const form = appFormSchema.parse(await context.req.parseBody());
  setup.typed.app = form;

  try {
    const choices = await chooseApp(form, setup.relay);
    setup.trips.set(secret(), { choices });
    return await showHandover(setup, context);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return context.html(appPage({ ...setup, form, problem: error.message }), 400);
  }
}

/** Of the newest trip, unless that has already brought an App. */
async function showHandover(setup: Setup, context: Context): Promise<Response> {
  const [state, trip] = [...setup.trips].at(-1) ?? [];
  if (!state || !trip || trip.keys) return context.redirect(setup.home, 303);

  const { choices } = trip;
  const template = readAppTemplate();
  const redirectUrl = `${setup.origin}/registered`;
  const post = manifestForm(template, { ...choices, redirectUrl, state });
  return context.html(handoverPage({ home: setup.home, template, choices, post }));
}

async function returnFromGitHub(setup: Setup, context: Context): Promise<Response> {
  const { state = "", code } = context.req.query();
  const trip = setup.trips.get(state);

  if (!trip || !code) {
    const advice =
      "This is no answer to a request of this set-up, so nothing was saved. Open the link that " +
      "the terminal shows. If GitHub has made an App already, delete it in its settings.";
    return context.html(problemPage("Not accepted", advice), 403);
  }

  trip.keys ??= redeemCode(trip.choices.server, code).catch((error: Error) => {
    trip.keys = undefined;
    throw new UserError(`${error.message} It holds them for an hour. Check the network.`);
  });
  const app = await trip.keys;

  if (setup.app !== app) {
    save(setup, appSettings(app, trip.choices, settingsOf(setup)));
    setup.app = app;
    setup.onRegistered(app);
  }
  return context.redirect(setup.home, 303);
}

async function chooseModel(setup: Setup, context: Context): Promise<Response> {
  const env = settingsOf(setup);
  if (!isRegistered(env)) return context.redirect(setup.home, 303);

  const form = modelFormSchema.parse(await context.req.parseBody());
  setup.typed.model = form;
  const refuse = (problem: string, failedTrial = false): Response | Promise<Response> =>
    context.html(modelPage({ ...modelFacts(setup), form, problem, failedTrial }), 400);

  try {
    const chosen = modelSettings(form, env);
    const model = parseModelSettings({ ...env, ...chosen });

    const trial = form.untried ? undefined : await tryModel(model);
    if (trial?.ok === false) return refuse(trial.problem, true);

    save(setup, chosen);
    const summary = {
      envFile: setup.envFile,
      commands: setup.commands,
      model: { name: model.name, tried: trial !== undefined, unpriced: trial?.priced === false },
      installUrl: setup.app && installUrl(setup.app),
      overridden: overridden(setup),
    };
    setup.onDone(summary);
    return context.html(donePage(summary));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return refuse(error.message);
  }
}

function modelFacts(setup: Setup): { home: string; app: string; hasKey: boolean } {
  const env = settingsOf(setup);
  const app = setup.app?.name ?? `number ${env.APP_ID}`;

  return { home: setup.home, app, hasKey: hasModelKey(env) };
}

function save(setup: Setup, settings: Settings): void {
  saveSettings(setup.envFile, settings);
  Object.assign(setup.saved, settings);
}

function settingsOf({ envFile, env, saved }: Setup): Environment {
  return { ...loadEnvironment(envFile, env), ...saved };
}

/** What was saved, and would still lose to the real environment. */
function overridden({ env, saved }: Setup): string[] {
  return Object.keys(saved).filter((name) => env[name] !== undefined && env[name] !== saved[name]);
}

function isRegistered(env: Environment): boolean {
  return Boolean(env.APP_ID?.trim() && (env.PRIVATE_KEY?.trim() || env.PRIVATE_KEY_PATH?.trim()));
}

function secret(): string {
  return randomBytes(16).toString("hex");
}
