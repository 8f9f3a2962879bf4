import { expect, test } from "vitest";
import { chooseApp } from "../../../src/server/setup/app-form.js";

const choose = (fields) =>
  chooseApp(
    { organisation: "", server: "", reach: "address", address: "forge.test", ...fields },
    "",
  );

test.each([
  "https//forge.test",
  "https:/forge.test",
  "https:forge.test",
  "https;//forge.test",
  "http/forge.test",
  "htps//forge.test",
  "htps://forge.test",
  "https://https://forge.test",
  "https:///forge.test",
  "https:\\\\forge.test",
  "https://forge,test",
  "https://forge.test and more",
])("%s is refused as either address, and quoted", async (typed) => {
  for (const name of ["address", "server"]) {
    await expect(choose({ [name]: typed })).rejects.toThrow(`"${typed}" is not a web address.`);
  }
});

test.each([
  ["forge.test:8443/", "https://forge.test:8443"],
  ["HTTP://Forge.test//", "http://forge.test"],
  ["https://[2001:db8::1]", "https://[2001:db8::1]"],
  ["bücher.test", "https://xn--bcher-kva.test"],
])("%s is taken as %s", async (address, publicUrl) => {
  expect(await choose({ address })).toMatchObject({ publicUrl });
});
