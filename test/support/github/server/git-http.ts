import { runGit } from "../model/git.js";
import { BOT, findRepository } from "../model/hub.js";
import { changeBranches } from "../model/pushes.js";
import { lagOf, liveToken, reaches } from "./auth.js";

function basicToken(c) {
  const [scheme, encoded = ""] = (c.req.header("authorization") ?? "").split(" ");
  const [user, password] = Buffer.from(encoded, "base64").toString().split(":");
  const wellFormed = scheme.toLowerCase() === "basic" && user === "x-access-token";
  return wellFormed ? liveToken(c.var.hub, password) : undefined;
}

function parseCgi(output) {
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const headers = new Headers(lines.map((line) => line.split(/: (.*)/, 2)));
  const status = Number.parseInt(headers.get("status") ?? "200", 10);

  headers.delete("status");
  return new Response(output.subarray(end + 4), { status, headers });
}

async function runBackend(c, repo, endpoint) {
  const input = c.var.bytes;
  const env = {
    GIT_PROJECT_ROOT: repo.gitDir,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: c.req.header("git-protocol"),
    PATH_INFO: `/${endpoint}`,
    QUERY_STRING: new URL(c.req.url).search.slice(1),
    REQUEST_METHOD: c.req.method,
    CONTENT_TYPE: c.req.header("content-type"),
    CONTENT_LENGTH: String(input.length),
    HTTP_CONTENT_ENCODING: c.req.header("content-encoding"),
    REJECTION: repo.pushRejection ?? "",
  };

  const options = { env, input, encoding: "buffer", stripFinalNewline: false, reject: false };
  const { stdout } = await runGit(repo, ["http-backend"], options);
  return parseCgi(Buffer.from(stdout));
}

function serve(c, endpoint) {
  const token = basicToken(c);
  if (!token) {
    return c.text("Invalid username or token.\n", 401, {
      "www-authenticate": 'Basic realm="GitHub"',
    });
  }

  const { owner, name } = c.req.param();
  const repo = findRepository(c.var.hub, owner, name.replace(/\.git$/, ""));
  if (!reaches(token, repo) || lagOf(c, token)) return c.text("Repository not found.\n", 404);

  const service = endpoint === "info/refs" ? c.req.query("service") : endpoint;
  const levels = { "git-upload-pack": ["read", "write"], "git-receive-pack": ["write"] }[service];
  if (!levels?.includes(token.permissions.contents)) {
    return c.text(`Permission to ${repo.fullName}.git denied to ${BOT}.\n`, 403);
  }

  const run = () => runBackend(c, repo, endpoint);
  return endpoint === "git-receive-pack" ? changeBranches(repo, BOT, run) : run();
}

export function gitRoutes(app) {
  app.get("/:owner/:name/info/refs", (c) => serve(c, "info/refs"));
  app.post("/:owner/:name/git-upload-pack", (c) => serve(c, "git-upload-pack"));
  app.post("/:owner/:name/git-receive-pack", (c) => serve(c, "git-receive-pack"));
}
