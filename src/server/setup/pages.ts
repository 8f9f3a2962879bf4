import { html } from "hono/html";
import type { AppTemplate } from "../../github/manifest.js";
import type { AppChoices, AppForm } from "./app-form.js";
import { alert, field, frame, type Markup, radios } from "./frame.js";
import type { ModelForm } from "./model-form.js";

/** What the person is told at the end, on the last page and in the terminal. */
export interface Summary {
  envFile: string;
  commands: { start?: string; doctor: string };
  model: { name: string; tried: boolean; unpriced: boolean };
  /** Absent if the App was registered before. */
  installUrl: string | undefined;
  /** Names that the real environment sets to something else. */
  overridden: string[];
}

interface FormPage<Form> {
  home: string;
  form: Form;
  problem?: string;
}

export function appPage({
  home,
  form,
  problem,
  relay,
}: FormPage<AppForm> & { relay: string }): Markup {
  const reach = radios("reach", form.reach);

  return frame(
    "Register your GitHub App",
    "App",
    html`<p>Forge works as a private App that you own. Its keys stay on this machine.</p>
      ${alert(problem)}
      <form class="card padded fields" method="post" action="${home}/app">
        ${field({
          name: "organisation",
          label: "Organisation",
          value: form.organisation,
          hint: "The account that owns the repositories. Leave it empty for your personal account.",
        })}
        <fieldset class="reach">
          <legend>How does GitHub reach Forge?</legend>
          ${reach(
            "relay",
            `Through a channel on ${new URL(relay).host}`,
            "For a laptop. The relay, and anyone with the channel's URL, can read the events, " +
              "with the text of issues and comments.",
          )}
          ${reach("address", "At a public address", "For a server, behind your reverse proxy.")}
          ${field({
            name: "address",
            label: "Public address",
            value: form.address,
            placeholder: "https://forge.example.com",
            hint: "It need not answer yet.",
          })}
        </fieldset>
        <details ${form.server !== "" && "open"}>
          <summary>GitHub Enterprise Server</summary>
          ${field({
            name: "server",
            label: "Host",
            value: form.server,
            placeholder: "github.example.com",
            hint: "Leave it empty for github.com.",
          })}
        </details>
        <p class="actions"><button class="primary">Continue</button></p>
      </form>`,
    home,
  );
}

export function handoverPage(page: {
  home: string;
  template: AppTemplate;
  choices: AppChoices;
  post: { action: string; manifest: string };
}): Markup {
  const { home, template, choices, post } = page;
  const permitted = (wanted: string): string =>
    Object.entries(template.default_permissions)
      .flatMap(([name, level]) => (level === wanted ? name.replaceAll("_", " ") : []))
      .join(", ");

  return frame(
    "Create it on GitHub",
    "App",
    html`<p>GitHub asks you to confirm the App's name, and then sends you back here.</p>
      <div class="card padded"><dl class="terms">
        <dt>Owner</dt><dd>${choices.organisation ?? "Your personal account"}</dd>
        <dt>Webhook</dt><dd>${choices.webhookUrl}</dd>
        <dt>May write</dt><dd>${permitted("write")}</dd>
        <dt>May read</dt><dd>${permitted("read")}</dd>
      </dl></div>
      ${ciNotice()}
      <form method="post" action="${post.action}">
        <input type="hidden" name="manifest" value="${post.manifest}" />
        <p class="actions">
          <button class="primary">Continue to ${new URL(choices.server).host}</button>
          <a href="${home}">Change these answers</a>
        </p>
      </form>`,
    `${home}/app`,
  );
}

export function modelPage(
  page: FormPage<ModelForm> & { app: string; hasKey: boolean; failedTrial?: boolean },
): Markup {
  const { home, form, problem, app, hasKey, failedTrial } = page;
  const api = radios("api", form.api);

  return frame(
    "Choose a model",
    "Model",
    html`<p>The keys of the App <strong>${app}</strong> are saved. Now Forge needs a model that can
        call tools, and will try yours with one short request.</p>
      ${alert(problem)}
      <form class="card padded fields" method="post" action="${home}/model">
        <fieldset>
          <legend>Which API does it speak?</legend>
          ${api("openai", "OpenAI's", "GPT, and compatible servers such as Ollama, vLLM or OpenRouter.")}
          ${api("messages", "Anthropic's Messages API", "Claude, directly or through a gateway.")}
        </fieldset>
        ${field({
          name: "endpoint",
          label: "Endpoint",
          value: form.endpoint,
          hint: "Leave it empty for OpenAI or Anthropic itself. Else a base URL, such as http://localhost:11434/v1.",
        })}
        ${field({
          name: "model",
          label: "Model",
          value: form.model,
          hint: "FORGE_MODEL: the name as your provider spells it.",
          required: true,
        })}
        ${field({
          name: "key",
          label: "API key",
          type: "password",
          value: form.key,
          hint: hasKey
            ? "A key is set. Left empty, it is kept unless you change the endpoint."
            : "Leave it empty if the server needs none.",
        })}
        <p class="actions">
          <button class="primary">Try and save</button>
          ${failedTrial && html`<button name="untried" value="yes">Save without trying</button>`}
        </p>
      </form>`,
    home,
  );
}

export function donePage(summary: Summary): Markup {
  const { envFile, commands, model, installUrl } = summary;

  const start = commands.start
    ? html`Start Forge in the same folder: <code>${commands.start}</code>`
    : html`Forge is starting in the terminal. Wait for <code>Ready for work</code>.`;
  const install = installUrl
    ? html`<a href="${installUrl}" target="_blank" rel="noreferrer">Install the App</a> on your
        repositories.`
    : html`Install the App on your repositories, from its settings on GitHub.`;

  return frame(
    "Forge is set up",
    "Start",
    html`<p>${model.tried && `${model.name} called a tool.`} The settings are in
        <code>${envFile}</code>, which only you can read.</p>
      ${cautions(summary).map((text) => html`<p class="note warn">${text}</p>`)}
      <div class="card padded"><ol class="next">
        <li>${start}</li>
        <li>${install} A running Forge gives each the label <code>forge</code>.</li>
        <li>Put that label on an issue. Forge answers there, and opens a pull request.</li>
      </ol></div>
      ${ciNotice()}
      <p>Forge logs its address as it starts. The dashboard is there, behind
        <code>FORGE_ADMIN_TOKEN</code> from your settings. If something does not work,
        <code>${commands.doctor}</code> names the fix.</p>`,
  );
}

export function problemPage(title: string, problem: string): Markup {
  return frame(title, undefined, html`${alert(problem)}`);
}

export function cautions({ model, overridden }: Summary): string[] {
  return [
    overridden.length > 0 &&
      `Your shell sets ${overridden.join(", ")}, and wins over the file. Unset that first.`,
    !model.tried && `${model.name} was saved without a successful trial.`,
    model.unpriced &&
      `The price of ${model.name} is unknown, so dollar budgets do not apply until you set ` +
        "FORGE_MODEL_PRICE_INPUT and FORGE_MODEL_PRICE_OUTPUT.",
  ].filter((text) => text !== false);
}

function ciNotice(): Markup {
  return html`<p class="note"><strong>Forge's pushes start your CI, with the repository's
    secrets.</strong> To hold each push until a maintainer has read it, put
    <code>approval: diff</code> in <code>.github/forge.yml</code>.</p>`;
}
