// Moving between a batch's list and its sessions. The address names the open one, so Back and reload work.

const batchTitle = document.title;
let opened = null; // the row of the open session
let unpacked = { group: null, pages: null };

const wantedRow = () => rows[location.hash.match(/^#session-(\d+)$/)?.[1] - 1];

async function unpack(group) {
  const bytes = Uint8Array.from(atob(byId(group).textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function openSession(row) {
  const [group, position] = row.at;
  if (unpacked.group !== group) unpacked = { group, pages: unpack(group) };
  const pages = await unpacked.pages;
  if (wantedRow() !== row) return;
  // This is the markup that a session's own page has: the templates escaped every piece of users' text in it.
  session.innerHTML = pages[position];
  switchTo(row);
  const place = list.matches.indexOf(row);
  byId("session-position").textContent = place < 0 ? "" : `${number(place + 1)} of ${number(list.matches.length)}`;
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
  refreshList(list.page);
  // A session that was just decided may have left the list; the reader then goes on from where it stood.
  if (left) focusRow(list.matches.includes(left) ? list.matches.indexOf(left) : Math.min(place, list.matches.length - 1));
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
  if (row) openSession(row).catch(() => notify("This browser cannot unpack the session. Try a newer one.", { lasting: true }));
  else if (opened) openList();
}

function stepSession(step) {
  const row = list.matches[list.matches.indexOf(wantedRow()) + step];
  if (row) location.replace(`#session-${row.index + 1}`);
}

const toList = () => (location.hash = "#sessions");

addEventListener("hashchange", route);
byId("to-list").addEventListener("click", toList);
byId("previous-session").addEventListener("click", () => stepSession(-1));
byId("next-session").addEventListener("click", () => stepSession(1));
document.addEventListener("decisions", () => opened || refreshList(list.page));
bindKeys(() => opened, { J: () => stepSession(1), K: () => stepSession(-1), Escape: toList });

startDecisions(rows.flatMap((row) => row.ids));
route();
