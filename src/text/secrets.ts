export interface SecretMatch {
  /** For people, such as "GitHub token". */
  kind: string;
  index: number;
  length: number;
}

/** The start of a word, also after an escaped newline, a percent escape or a colour code. */
const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|[\[;]\d{1,3}m)`;

function atWordStart(pattern: RegExp): RegExp {
  return new RegExp(`${WORD_START}(?:${pattern.source})`, "g");
}

// Only shapes that are almost never anything else, since a match blocks a commit. Open lengths are
// spelled `x{n}x*` because V8 runs out of stack on `x{n,}` over megabytes of `x`.
const TOKENS: readonly (readonly [kind: string, pattern: RegExp])[] = [
  ["GitHub token", /gh[pousr]_[A-Za-z0-9]{36}[A-Za-z0-9]*/g],
  ["GitHub token", /ghs_\d{1,20}_[\w-]{10}[\w-]*(?:\.[\w-]+){0,2}/g],
  ["GitHub token", /github_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{40}[A-Za-z0-9]*/g],
  ["Anthropic key", atWordStart(/sk-ant-[a-z]{2,10}\d\d-[\w-]{32}[\w-]*/)],
  ["OpenAI key", atWordStart(/sk-(?:proj|svcacct|admin)-[\w-]{32}[\w-]*/)],
  ["OpenAI key", atWordStart(/sk-[A-Za-z0-9]{32}[A-Za-z0-9]*/)],
  ["AWS access key id", atWordStart(/(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/)],
  ["Google API key", atWordStart(/AIza[\w-]{35}(?![\w-])/)],
  ["Google client secret", atWordStart(/GOCSPX-[\w-]{28}(?![\w-])/)],
  ["Slack token", atWordStart(/(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20}[A-Za-z0-9-]*/)],
  ["Slack webhook", /hooks\.slack\.com\/services\/T\w{6,14}\/B\w{6,14}\/[A-Za-z0-9]{20,40}/g],
  ["Stripe live key", atWordStart(/[sr]k_live_[A-Za-z0-9]{20}[A-Za-z0-9]*/)],
  ["npm token", atWordStart(/npm_[A-Za-z0-9]{36}(?![A-Za-z0-9])/)],
];
const DOCUMENTATION_SAMPLE = /x{12}|X{12}|0{16}|EXAMPLE/;

const PEM_BEGIN = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const PEM_END = /^-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const PEM_MATERIAL = /[A-Za-z0-9+/]{40}[A-Za-z0-9+/=]*/g;
/** Room between two lines of a key for headers, quotes, indentation or a `path:line:` prefix. */
const PEM_GAP = 160;

const URL_LOGIN = /:\/\/([^\s:/@"'`]{0,100}):([^\s/?#@"'`]{1,200})@([\w.-]{1,253})/g;
const TEMPLATE = /^[$%:]|[{}<>[\]()]|^[*x.…]+$/i;
const SAMPLE_PASSWORD =
  /passw(?:or)?d|secret|token|example|change.?me|^your|^(?:my|test)?(?:pass|pwd?|p|bar|test|key|x-oauth-basic)\d*$/i;
const SAMPLE_HOST =
  /^[^.]*$|^127\.|^0\.0\.0\.0$|(?:^|\.)(?:example\.\w+|example|localhost|test|invalid|local|docker\.internal)$/i;

/** Credentials with a well-known shape, in order of position and without overlaps. */
export function findSecrets(text: string): SecretMatch[] {
  const found = [...findTokens(text), ...findPrivateKeys(text), ...findUrlPasswords(text)];
  found.sort((a, b) => a.index - b.index);

  const distinct: SecretMatch[] = [];
  for (const match of found) {
    const last = distinct.at(-1);
    if (last && match.index < last.index + last.length) {
      last.length = Math.max(last.length, match.index + match.length - last.index);
    } else {
      distinct.push(match);
    }
  }
  return distinct;
}

function* findTokens(text: string): Generator<SecretMatch> {
  for (const [kind, pattern] of TOKENS) {
    for (const { 0: token, index } of text.matchAll(pattern)) {
      if (!DOCUMENTATION_SAMPLE.test(token)) yield { kind, index, length: token.length };
    }
  }
}

/** A header counts only with key material after it. The footer may have been cut off. */
function* findPrivateKeys(text: string): Generator<SecretMatch> {
  for (const { 0: header, index } of text.matchAll(PEM_BEGIN)) {
    const bodyStart = index + header.length;
    const nextRule = text.indexOf("-----", bodyStart);
    const body = text.slice(bodyStart, nextRule === -1 ? undefined : nextRule);

    let materialEnd = 0;
    for (const run of body.matchAll(PEM_MATERIAL)) {
      if (run.index - materialEnd > PEM_GAP) break;
      materialEnd = run.index + run[0].length;
    }
    if (materialEnd === 0) continue;

    const bodyEnd = bodyStart + body.length;
    const footer = PEM_END.exec(text.slice(bodyEnd, bodyEnd + 60))?.[0];
    const closed = footer !== undefined && body.length - materialEnd <= PEM_GAP;
    const length = header.length + (closed ? body.length + footer.length : materialEnd);
    yield { kind: "private key", index, length };
  }
}

function* findUrlPasswords(text: string): Generator<SecretMatch> {
  for (const match of text.matchAll(URL_LOGIN)) {
    const [, user = "", password = "", host = ""] = match;
    if (password === user || SAMPLE_HOST.test(host)) continue;
    if (TEMPLATE.test(password) || SAMPLE_PASSWORD.test(password)) continue;

    const index = match.index + `://${user}:`.length;
    yield { kind: "password in a URL", index, length: password.length };
  }
}
