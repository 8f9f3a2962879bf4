// `npm run schema`: writes forge.schema.json from the parser of forge.yml.
import { writeFileSync } from "node:fs";
import { repositoryJsonSchema } from "../src/project/config.js";

const file = new URL("../forge.schema.json", import.meta.url);
writeFileSync(file, `${JSON.stringify(repositoryJsonSchema(), null, 2)}\n`);
