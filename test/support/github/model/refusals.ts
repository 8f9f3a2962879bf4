/** What GitHub would answer with an error status. A person's action throws it to the test. */
export class Refusal extends Error {
  constructor(status, message, { errors, headers } = {}) {
    super(errors ? `${message}: ${JSON.stringify(errors)}` : message);
    this.status = status;
    this.body = { message, errors, status: String(status) };
    this.headers = headers;
  }
}

export function found(thing) {
  if (!thing) throw new Refusal(404, "Not Found");
  return thing;
}

export function invalid(resource, detail) {
  return new Refusal(422, "Validation Failed", {
    errors: [{ resource, code: "custom", ...detail }],
  });
}

export function checkText(resource, field, text, { max, required = false }) {
  if (required && (text == null || String(text).trim() === "")) {
    throw invalid(resource, { field, code: "missing_field" });
  }
  if (text == null) return;

  if (typeof text !== "string") throw invalid(resource, { field, code: "invalid" });
  if ([...text].length > max) {
    const message = `${field} is too long (maximum is ${max} characters)`;
    throw invalid(resource, { field, message });
  }
}

export function checkBody(resource, body, { required = false } = {}) {
  checkText(resource, "body", body, { max: 65_536, required });
}

export function checkTitle(resource, title) {
  checkText(resource, "title", title, { max: 256, required: true });
}

export function checkOneOf(resource, field, value, allowed) {
  if (!allowed.includes(value)) throw invalid(resource, { field, code: "invalid" });
}
