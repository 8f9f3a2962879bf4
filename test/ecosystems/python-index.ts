// A Python index on loopback, and the way to make its wheels.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startServer } from "../sandbox/fixtures.js";

/** Python source. Every file is executable, so that a wheel can hold a program. */
export const WHEEL = `import os, re, sys, zipfile
def wheel(folder, name, version, files={}, requires=(), scripts=""):
    file, info = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {**files, f"{info}/METADATA": "\\n".join(lines + [f"Requires-Dist: {it}" for it in requires])}
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any"
    files[f"{info}/entry_points.txt"] = "[console_scripts]\\n" + scripts
    files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(f"{folder}/{file}", "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, content)
    return file
`;

/** Serves the packages in `dir`. A build backend that has network tells it at /backend-ran. */
export function startIndex(dir, onBackendRun) {
  return startServer((request, response) => {
    const [, first, name] = request.url.split("/");
    if (first === "backend-ran") onBackendRun();
    if (first === "files") return response.end(readFileSync(join(dir, name)));

    const files = readdirSync(dir).filter((it) => it.startsWith(`${name}-`));
    response.setHeader("content-type", "text/html");
    response.end(files.map((it) => `<a href="/files/${it}">${it}</a>`).join("\n"));
  });
}
