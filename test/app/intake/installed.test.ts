import { expect, test } from "vitest";
import { installedIn, installedSchema } from "../../../src/app/intake/installed.js";
import { examplesOf } from "../../server/webhooks/examples.js";

test("GitHub's own samples of an installation name their repositories", () => {
  const samples = ["installation.created", "installation_repositories.added"].flatMap(examplesOf);

  for (const { payload } of samples) {
    const listed = payload.repositories_added ?? payload.repositories;
    const found = installedIn(payload).map((it) => installedSchema.parse(it).repository.webUrl);

    expect(found).toEqual(listed.map(({ full_name }) => `https://github.com/${full_name}`));
  }
});
