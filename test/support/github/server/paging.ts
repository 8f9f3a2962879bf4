/** One page of `items`, with its Link header set. Pages are small whatever `per_page` asks. */
export function pageOf(c, items) {
  const size = Math.min(Number(c.req.query("per_page")) || 30, 100, c.var.hub.pageSize);
  const page = Math.max(Number(c.req.query("page")) || 1, 1);
  const last = Math.ceil(items.length / size);

  const targets = {
    ...(page > 1 && { prev: page - 1, first: 1 }),
    ...(page < last && { next: page + 1, last }),
  };
  const links = Object.entries(targets).map(([relation, number]) => {
    const url = new URL(c.req.url);
    url.searchParams.set("page", number);
    return `<${url}>; rel="${relation}"`;
  });
  if (links.length > 0) c.header("link", links.join(", "));

  return items.slice((page - 1) * size, page * size);
}

export function list(c, items, shape) {
  return c.json(pageOf(c, items).map((item) => shape(item)));
}

/** For the lists that come as `{ total_count, [key]: [...] }`. */
export function countedList(c, key, items, shape) {
  return c.json({ total_count: items.length, [key]: pageOf(c, items).map((item) => shape(item)) });
}
