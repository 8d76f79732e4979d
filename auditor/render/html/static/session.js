// One session: selecting a statement, following it to its evidence, and deciding on it.

const session = byId("session");
let current = null; // the selected card or row of the ledger
let origin = null; // where the reader was on selecting it
let stop = 0; // the position among its places that was last shown

const cards = () => all("[data-record]", session);
const recordOf = (card) => JSON.parse(card.dataset.record);
const placesOf = (entry, side = ".quote") => all(`${side} [data-jump]`, entry).map((link) => link.hash.slice(1));
const panesScroll = () => getComputedStyle(session.querySelector(".pane")).overflowY === "auto";

function unfold(element) {
  element.closest("details")?.setAttribute("open", "");
}

function light(places) {
  for (const words of all(".lit", session)) words.classList.remove("lit", "telling");
  for (const place of places) {
    for (const words of all(`[data-at~="${place}"]`, session)) words.classList.add("lit");
  }
  if (current) for (const words of all(`[data-marked~="${current.id}"]`, session)) words.classList.add("telling");
}

function reveal(place, { focus = false } = {}) {
  const anchor = byId(place);
  unfold(anchor);
  anchor.scrollIntoView({ block: "center" });
  if (!focus) return;
  anchor.tabIndex = -1;
  anchor.focus({ preventScroll: true });
}

function select(entry, from = entry) {
  current?.classList.remove("current");
  [current, origin, stop] = [entry, from, 0];
  entry?.classList.add("current");
  light(entry ? placesOf(entry) : []);
  byId("guide").hidden = true;
}

// Side by side, the statement and its evidence come into view while the card keeps the focus.
function selectCard(card) {
  if (!card) return;
  select(card);
  if (panesScroll()) placesOf(card).reverse().forEach((place) => reveal(place));
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function selectStatement(words, { follow }) {
  const entry = byId(words.dataset.entry);
  select(entry, words);
  if (panesScroll() && entry.checkVisibility?.()) entry.scrollIntoView({ block: "nearest" });
  if (follow && placesOf(entry, ".evidence").length) return nextPlace();
  words.scrollIntoView({ block: "center" });
  words.focus({ preventScroll: true });
  showGuide();
}

function nextPlace() {
  const places = current ? placesOf(current) : [];
  if (!places.length) return;
  stop = (stop + 1) % places.length;
  reveal(places[stop], { focus: true });
  showGuide();
}

function showGuide() {
  const count = placesOf(current).length;
  const title = document.createElement("b");
  title.textContent = current.querySelector(".title").textContent;
  const message = current.querySelector(".message")?.textContent ?? (count > 1 ? "" : "No evidence is cited.");
  byId("guide-text").replaceChildren(title, message && ` · ${message}`);
  byId("guide-next").textContent = stop + 1 < count ? `To evidence ${stop + 1} of ${count - 1}` : "To the statement";
  byId("guide-next").hidden = count < 2;
  byId("guide").hidden = false;
}

function goBack() {
  const from = origin;
  byId("guide").hidden = true;
  stop = 0;
  from.scrollIntoView({ block: "center" });
  from.focus({ preventScroll: true });
}

function jump(place, link) {
  const entry = link.closest(".entry");
  select(entry, link);
  reveal(place, { focus: true });
  if (!entry) return light([place]);
  stop = placesOf(entry).indexOf(place);
  showGuide();
}

function stepStatement(step) {
  const signs = all("a.sign", session);
  const from = signs.find((sign) => sign.dataset.entry === current?.id);
  const sign = neighbour(signs, from, step);
  if (!sign) return;
  unfold(sign);
  selectStatement(sign, { follow: false });
}

function showDecision(card) {
  const { decision = null, note = "" } = decisions.get(recordOf(card).id) ?? {};
  card.dataset.decision = decision ?? "";
  for (const button of all(".decide button", card)) button.setAttribute("aria-pressed", button.value === decision);
  const box = card.querySelector("textarea");
  if (box.value !== note) box.value = note;
  card.querySelector(".decided").textContent = decision ? `Reviewer: ${decision}. ${note}` : "";
}

function decideCard(card, change) {
  if (!card?.dataset.record) return notify("Select a finding first: j and k move between them.");
  decide(recordOf(card), change);
  showDecision(card);
  if ("decision" in change) notify(`${card.querySelector(".title").textContent} · ${change.decision ?? "undecided"}`);
}

function enterSession() {
  select(null);
  cards().forEach(showDecision);
}

session.addEventListener("click", (event) => {
  const nearest = (selector) => event.target.closest(selector);
  const [link, words, button, entry] = ["[data-jump], [data-go]", "[data-entry]", ".decide button", ".entry"].map(nearest);
  if (nearest("a")) event.preventDefault();
  else if (!button && !getSelection().isCollapsed) return; // the reader is selecting text to copy
  if (link) {
    const place = link.dataset.go ?? link.hash.slice(1);
    if (place) jump(place, link);
  } else if (words) {
    selectStatement(words, { follow: true });
  } else if (button) {
    select(entry);
    decideCard(entry, { decision: button.value === entry.dataset.decision ? null : button.value });
  } else if (entry && !nearest("textarea")) {
    selectCard(entry);
  }
});

session.addEventListener("focusin", ({ target }) => {
  const card = target.closest("[data-record]");
  if (card && card !== current) select(card);
});
session.addEventListener("input", ({ target }) => decideCard(target.closest(".card"), { note: target.value }));
session.addEventListener("keydown", (event) => {
  const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  if (!ends || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.closest(".card").focus();
});

byId("guide-next").addEventListener("click", nextPlace);
byId("guide-back").addEventListener("click", goBack);
byId("guide-close").addEventListener("click", () => select(null));
document.addEventListener("decisions", () => cards().forEach(showDecision));

// Paper cannot unfold anything, so what a verdict rests on is opened for it.
addEventListener("beforeprint", () => {
  const folded = all("details[data-printed]:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

bindKeys(() => !byId("guide").hidden, { Escape: goBack });
bindKeys(() => !session.hidden, {
  j: () => selectCard(neighbour(cards(), current, 1)),
  k: () => selectCard(neighbour(cards(), current, -1)),
  ".": () => stepStatement(1),
  ",": () => stepStatement(-1),
  e: nextPlace,
  c: () => decideCard(current, { decision: "confirmed" }),
  d: () => decideCard(current, { decision: "dismissed" }),
  u: () => decideCard(current, { decision: null }),
  n: () => current?.querySelector("textarea")?.focus(),
});

if (!session.hidden) startDecisions(cards().map((card) => recordOf(card).id));
