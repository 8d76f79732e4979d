// What all scripts share: the data, the words, the notice line and the keys. A page's files are joined into one module.

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const number = (value) => value.toLocaleString("en"); // as in the rest of the page
const shortcuts = [];
let noticeTimer;

// The phrases are in script_phrases.py, and come here translated.
function say(name, fields = {}) {
  const filled = (_, field) => (typeof fields[field] === "number" ? number(fields[field]) : fields[field]);
  return data.phrases[name].replace(/\{(\w+)\}/g, filled);
}

function notify(text, { lasting = false } = {}) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), lasting ? 12000 : 3000);
}

function bindKeys(applies, actions) {
  shortcuts.push({ applies, actions });
}

// On a Cyrillic or Greek layout, a key is known by its place on the keyboard.
function keyOf(event) {
  if (/^[ -~]+$/.test(event.key)) return event.key;
  const key = { Period: ".", Comma: "," }[event.code] ?? event.code.replace(/^Key/, "");
  return event.shiftKey ? key : key.toLowerCase();
}

// The element after or before `from`, stopping at the ends.
function neighbour(elements, from, step) {
  const position = elements.indexOf(from);
  return position < 0 ? elements.at(step > 0 ? 0 : -1) : (elements[position + step] ?? from);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (byId("keys").open || !byId("keys-on").checked) return;
  if (event.target.matches("textarea, select, input[type=search]")) return;
  const key = keyOf(event);
  const found = shortcuts.find(({ applies, actions }) => Object.hasOwn(actions, key) && applies());
  if (!found) return;
  event.preventDefault();
  found.actions[key]();
});

byId("show-keys").addEventListener("click", () => byId("keys").showModal());
byId("hide-keys").addEventListener("click", () => byId("keys").close());
bindKeys(() => true, { "?": () => byId("keys").showModal() });
document.body.classList.add("live");
