/** A comment, a declaration or a tag. Each runs to the end of the text if it is not closed. */
const MARKUP =
  /<!--(?:-?>|[\s\S]*?(?:-->|$))|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(?:[!?]|\/(?![a-z]))[^>]*>?|<(\/?)([a-z][^\s/>]*)((?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*)>?/gi;

/** Tags whose effect a reader sees. GitHub drops the names of others without a trace. */
const SHOWN =
  /^(a|b|blockquote|br|code|d[dlt]|del|details|em|h[1-6r]|i|img|ins|kbd|li|[ou]l|p|pre|s|script|strong|style|su[bp]|summary|table|t[dhr])$/i;

/** Raw HTML without comments, and without attributes other than a link's or image's address. */
export function visibleHtml(html: string): string {
  return html.replace(MARKUP, (_, slash = "", name = "", attributes = "") => {
    if (!SHOWN.test(name)) return "";

    return `<${slash}${name}${slash ? "" : addressIn(name, attributes)}>`;
  });
}

/** A browser goes on hiding what follows such HTML, beyond the end of its Markdown block. */
export function endsInsideComment(html: string): boolean {
  const last = [...html.matchAll(MARKUP)].at(-1)?.[0] ?? "";
  return last.startsWith("<!--") && !last.endsWith("-->");
}

function addressIn(tag: string, attributes: string): string {
  if (!/^(a|img)$/i.test(tag)) return "";

  const [, name, address] = /\s(href|src)=["'](https?:\/\/[^\s"'<>]+)["']/i.exec(attributes) ?? [];
  return address ? ` ${name}="${address}"` : "";
}
