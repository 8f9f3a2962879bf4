import { randomBytes, verify } from "node:crypto";
import { findRepository } from "../model/hub.js";
import { found, Refusal } from "../model/refusals.js";

const LEVELS = { read: 1, write: 2 };
const TOKEN_LIFE_MS = 60 * 60 * 1000;
const JWT_LIFE_SECONDS = 10 * 60;

const LAG_MESSAGES = {
  401: "Bad credentials",
  403: "Resource not accessible by integration",
  404: "Not Found",
};

const covers = (held, needed) => LEVELS[held] >= LEVELS[needed];

export function credentialOf(c) {
  const [scheme, value] = (c.req.header("authorization") ?? "").split(" ");
  return /^(bearer|token)$/i.test(scheme) ? value : undefined;
}

function verifiedClaims(jwt, publicKey) {
  const [header, claims, signature] = jwt.split(".");
  const decode = (part) => JSON.parse(Buffer.from(part, "base64url").toString());

  try {
    const signed = Buffer.from(`${header}.${claims}`);
    const genuine = verify("sha256", signed, publicKey, Buffer.from(signature, "base64url"));
    return genuine && decode(header).alg === "RS256" ? decode(claims) : null;
  } catch {
    return null;
  }
}

export function requireApp(c) {
  const { app } = c.var.hub;
  const claims = verifiedClaims(credentialOf(c) ?? "", app.publicKey);
  const now = Date.now() / 1000;

  if (!claims) throw new Refusal(401, "A JSON web token could not be decoded");
  if (![String(app.id), app.clientId].includes(String(claims.iss))) {
    throw new Refusal(401, "'Issuer' claim ('iss') does not name this App");
  }
  if (!(claims.iat <= now)) throw new Refusal(401, "'Issued at' claim ('iat') is in the future");
  if (!(claims.exp > now)) throw new Refusal(401, "'Expiration time' claim ('exp') has passed");
  if (claims.exp > now + JWT_LIFE_SECONDS) {
    throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  }
}

/** The names of the repositories asked for, or null for all of the installation's. */
function narrowedRepositories(hub, installation, { repositories = [], repository_ids = [] }) {
  const own = hub.repositories.filter((repo) => repo.installationId === installation.id);
  const chosen = [
    ...repositories.map((name) => own.find((repo) => repo.name === name)),
    ...repository_ids.map((id) => own.find((repo) => repo.id === id)),
  ];

  if (chosen.includes(undefined)) {
    throw new Refusal(422, "A repository does not exist or is not accessible to the installation.");
  }
  return chosen.length > 0 ? chosen.map((repo) => repo.name) : null;
}

export function issueToken(hub, installation, request) {
  const permissions = request.permissions ?? hub.app.permissions;
  const granted = ([name, level]) => covers(hub.app.permissions[name], level);
  if (request.permissions && !Object.entries(permissions).every(granted)) {
    throw new Refusal(422, "The permissions requested are not granted to this installation.");
  }

  const part = (bytes) => randomBytes(bytes).toString("base64url");
  const token = {
    token: `ghs_${hub.app.id}_eyJ${part(24)}.eyJ${part(180)}.${part(32)}-_${part(30)}`,
    installationId: installation.id,
    repositories: narrowedRepositories(hub, installation, request),
    permissions: { ...permissions, metadata: "read" },
    expiresAt: Date.now() + TOKEN_LIFE_MS,
    revoked: false,
    madeAt: Date.now(),
  };
  hub.tokens.push(token);
  return token;
}

export function liveToken(hub, value) {
  const token = hub.tokens.find((candidate) => candidate.token === value);
  return token && !token.revoked && token.expiresAt > Date.now() ? token : undefined;
}

/** The status with which a server that has not yet heard of the token refuses it, if this is one. */
export function lagOf(c, token) {
  const { ms, status, path } = c.var.hub.tokenLag;
  return Date.now() < token.madeAt + ms && path.test(c.var.request.path) ? status : undefined;
}

export function requireToken(c) {
  const credential = credentialOf(c);
  if (!credential) throw new Refusal(401, "Requires authentication");

  const token = liveToken(c.var.hub, credential);
  if (!token) throw new Refusal(401, "Bad credentials");

  const lag = lagOf(c, token);
  if (lag) throw new Refusal(lag, LAG_MESSAGES[lag]);
  return token;
}

export function reaches(token, repo) {
  if (token.installationId !== repo?.installationId) return false;
  return token.repositories?.includes(repo.name) ?? true;
}

export function requirePermission(token, name, level) {
  if (covers(token.permissions[name], level)) return;

  throw new Refusal(403, "Resource not accessible by integration", {
    headers: { "x-accepted-github-permissions": `${name}=${level}` },
  });
}

/** The repository in the URL. One that the token does not reach looks as if it did not exist. */
export function access(c, permission = "metadata", level = "read") {
  const { hub } = c.var;
  const token = requireToken(c);
  const { owner, repo: name, repoId } = c.req.param();
  const repo = repoId
    ? hub.repositories.find(({ id }) => id === Number(repoId))
    : findRepository(hub, owner, name);

  found(reaches(token, repo));
  requirePermission(token, permission, level);
  return repo;
}
