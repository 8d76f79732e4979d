// Moving between a batch's list and its sessions.

const batchTitle = document.title;
const rowsByKey = new Map(rows.map((row) => [row.key, row]));
let opened = null; // the row of the open session
let unpacked = { group: null, pages: null };

const wantedRow = () => rowsByKey.get(address().get("session"));

async function unpack(group) {
  const bytes = Uint8Array.from(atob(byId(group).textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function openSession(row) {
  const [group, position] = row.at;
  if (unpacked.group !== group) unpacked = { group, pages: unpack(group) };
  const pages = await unpacked.pages;
  if (wantedRow() !== row || opened === row) return;
  // This is the markup that a session's own page has: the templates escaped every piece of users' text in it.
  session.innerHTML = pages[position];
  switchTo(row);
  const place = list.matches.indexOf(row);
  byId("session-position").textContent = place < 0 ? "" : say("position", { position: place + 1, total: list.matches.length });
  byId("previous-session").disabled = place <= 0;
  byId("next-session").disabled = place === list.matches.length - 1;
  scrollTo(0, 0);
  session.querySelector("h1").focus({ preventScroll: true });
}

function openList() {
  const left = opened;
  const place = list.matches.indexOf(left);
  session.replaceChildren();
  switchTo(null);
  refreshList();
  // A session that was just decided may have left the list; the reader then goes on from where it stood.
  focusRow(list.matches.includes(left) ? list.matches.indexOf(left) : Math.min(place, list.matches.length - 1));
}

function switchTo(row) {
  opened = row;
  byId("overview").hidden = Boolean(row);
  session.hidden = byId("session-nav").hidden = !row;
  document.title = row ? `${row.name} · ${batchTitle}` : batchTitle;
  enterSession();
}

function route() {
  const row = wantedRow();
  if (row) return openSession(row).catch(() => notify(say("cannotUnpack"), { lasting: true }));
  if (address().has("session")) {
    notify(say("notHere"), { lasting: true });
    return goTo({ session: "" });
  }
  if (opened) openList();
  else refreshList();
}

function stepSession(step) {
  const row = list.matches[list.matches.indexOf(wantedRow()) + step];
  if (row) goTo({ session: row.key });
}

const toList = () => goTo({ session: "" }, { step: true });

addEventListener("hashchange", route);
addEventListener("pageshow", ({ persisted }) => persisted && route());
byId("to-list").addEventListener("click", toList);
byId("to-limits").addEventListener("click", (event) => {
  event.preventDefault(); // its own address would replace the filters
  byId("limits").scrollIntoView();
});
byId("previous-session").addEventListener("click", () => stepSession(-1));
byId("next-session").addEventListener("click", () => stepSession(1));
document.addEventListener("decisions", () => opened || refreshList());
bindKeys(() => opened, { J: () => stepSession(1), K: () => stepSession(-1), Escape: toList });

announceDecisions();
route();
