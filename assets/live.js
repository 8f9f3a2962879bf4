// The only script. Every page works without it.

const EVERY_MS = 2000;
const main = document.querySelector("main");

// A page that comes back from the browser's history must name the repository that it shows.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) document.querySelector(".picker")?.reset();
});

// A tab takes the picker's repository along, whether or not Show has been pressed.
addEventListener("click", ({ target }) => {
  const tab = target.closest(".tabs a");
  const picker = tab?.closest(".toolbar").querySelector(".picker select");
  if (!picker) return;

  const address = new URL(tab.href);
  if (picker.value) address.searchParams.set("repository", picker.value);
  else address.searchParams.delete("repository");
  tab.href = address;
});

/** Changes just what differs, so that focus, selection and opened rows stay as they were left. */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeName !== fresh.nodeName || shown.id !== fresh.id || !shown.attributes) {
    return shown.replaceWith(fresh);
  }

  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }

  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const child of [...shown.children]) if (child.id && !ids.has(child.id)) child.remove();

  wanted.forEach((node, at) => {
    const current = shown.childNodes[at];
    if (!current) shown.append(node);
    else if (node.id && node.id !== current.id) current.before(node);
    else update(current, node);
  });
  while (shown.childNodes.length > wanted.length) shown.lastChild.remove();
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 401 || response.status === 404) return location.reload();
  if (!response.ok) throw new Error(response.statusText);

  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  update(main, page.querySelector("main"));
}

while (main.hasAttribute("data-live")) {
  await new Promise((wake) => setTimeout(wake, EVERY_MS));
  if (document.hidden) continue;

  document.getElementById("offline").hidden = await refresh().then(
    () => true,
    () => false,
  );
}
