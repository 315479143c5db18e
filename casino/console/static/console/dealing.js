// Entering cards. A card is sent as soon as it is whole, and what is typed meanwhile waits its turn.
// After one that did not go through, nothing is sent by itself: the next card would take its place.

const WHOLE_CARDS = /^(\s*((10|[2-9TJQKA])[CDHS]|JK|\?\?))+\s*$/i;

const cardField = () => main.querySelector(".card-entry [name=cards]");
let sent = null; // the text that was sent, until it has gone through or been rubbed out
let spent = null; // the key that sent the last cards, which the page has until it catches up

function sendCards() {
  const field = cardField();
  if (!field?.value.startsWith(sent)) sent = null;
  if (field && sent === null && WHOLE_CARDS.test(field.value)) field.form.requestSubmit();
}

function takeCards() {
  if (document.activeElement === document.body) cardField()?.focus({ preventScroll: true });
  sendCards();
}

on("DOMContentLoaded", takeCards);
on("htmx:afterSettle", takeCards);
on("input", sendCards);

on("htmx:beforeRequest", (event) => {
  const form = event.target;
  if (!form.matches(".card-entry")) return;
  if (form.elements.key.value === spent) event.preventDefault();
  else sent = form.elements.cards.value;
});

on("done", ({ target }) => {
  if (!target.matches(".card-entry")) return;
  const field = target.elements.cards;
  if (field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
  [sent, spent] = [null, target.elements.key.value];
});

on("keydown", ({ key, target }) => {
  if (key === "Escape" && target === cardField()) [target.value, sent] = ["", null];
});

on("click", ({ target }) => {
  const [card, field] = [target.closest("[data-card]")?.dataset.card, cardField()];
  if (!card) return;
  const stuck = sent !== null && !field.form.matches(".htmx-request");
  if (stuck || !WHOLE_CARDS.test(field.value)) [field.value, sent] = ["", null];
  field.value += card;
  field.focus({ preventScroll: true });
  sendCards();
});
