// Deciding on a session's cards, and what each card says of its decision.

const recordOf = (card) => JSON.parse(card.dataset.record);

// Where a decision came from, if that is not the reviewer's own hand, or what it goes against.
function historyOf(id) {
  const [load, filed] = [loadOf(id), handedFor(id)];
  if (load) return load.mine ? say("youHad", { file: load.file, decision: inWords(load.mine) }) : say("cameFrom", load);
  return filed && filed.decision !== entryOf(id)?.decision ? say("fileHas", { decision: inWords(filed) }) : "";
}

function showDecision(card) {
  const { id } = recordOf(card);
  const entry = entryOf(id);
  card.dataset.decision = entry?.decision ?? "";
  for (const button of all(".decide [aria-pressed]", card)) button.ariaPressed = button.value === entry?.decision;
  card.querySelector(".undo").disabled = !entry?.decision;
  const box = card.querySelector("textarea");
  if (box.value !== (entry?.note ?? "")) box.value = entry?.note ?? "";
  card.querySelector(".decided").textContent = entry?.decision ? say("printed", { decision: inWords(entry) }) : "";
  card.querySelector(".history").hidden = !historyOf(id);
  card.querySelector(".history span").textContent = historyOf(id);
  card.querySelector(".restore").hidden = !loadOf(id)?.mine;
}

function change(card, values) {
  const record = recordOf(card);
  decide(record, { decision: null, note: "", ...entryOf(record.id), ...values });
}

// What is typed next is a note, and no shortcut. On a touch screen the cursor would only raise the keyboard.
function decideCard(card, decision) {
  if (!card?.dataset.record) return notify(say("selectFirst"));
  const { id } = recordOf(card);
  const earlier = entryOf(id);
  // A reason that came in a file is someone's reason for that verdict, and not for the opposite.
  const borrowed = earlier?.decision !== decision && (agree(earlier, handedFor(id)) || loadOf(id));
  if (earlier?.decision !== decision) change(card, borrowed ? { decision, note: "" } : { decision });
  notify(`${card.querySelector(".title").textContent} · ${say(decision ?? "undecided")}`);
  const typing = decision && !matchMedia("(pointer: coarse)").matches;
  (typing ? card.querySelector("textarea") : card).focus({ preventScroll: true }); // or a double click lands elsewhere
}

function showNextLoaded() {
  const loaded = cards().filter((card) => loadOf(recordOf(card).id));
  if (loaded.length) selectCard(loaded[(loaded.indexOf(current) + 1) % loaded.length]);
  else if (data.rows && !session.hidden) goTo({ session: "", loaded: "on", page: "" }, { step: true });
}

session.addEventListener("click", ({ target }) => {
  const [button, card] = [target.closest("button"), target.closest("[data-record]")];
  if (!button || !card) return;
  select(card);
  if (button.matches(".restore")) change(card, { note: "", ...loadOf(recordOf(card).id).mine });
  else decideCard(card, button.value || null);
});
session.addEventListener("input", ({ target }) => change(target.closest(".card"), { note: target.value }));
session.addEventListener("keydown", (event) => {
  const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  if (!ends || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.closest(".card").focus({ preventScroll: true });
});
byId("show-loaded").addEventListener("click", showNextLoaded);
document.addEventListener("decisions", () => cards().forEach(showDecision));

bindKeys(() => !session.hidden, {
  c: () => decideCard(current, "confirmed"),
  d: () => decideCard(current, "dismissed"),
  u: () => decideCard(current, null),
  n: () => current?.querySelector("textarea")?.focus(),
});

function enterSession() {
  select(null);
  for (const details of all("details[data-printed]", session)) details.open = false;
  cards().forEach(showDecision);
}

if (!session.hidden) {
  enterSession();
  announceDecisions();
}
