// Entering cards. A card is sent as soon as it is whole, and what is typed meanwhile waits its turn.

const WHOLE_CARDS = /^(\s*((10|[2-9TJQKA])[CDHS]|JK|\?\?))+\s*$/i;

const cardField = () => main.querySelector(".card-entry [name=cards]");
let sending = null; // the text that is on its way
let spent = null; // the key of the form that sent the last cards, until the page has caught up

function sendCards() {
  const field = cardField();
  if (field && WHOLE_CARDS.test(field.value)) field.form.requestSubmit();
}

on("htmx:beforeRequest", (event) => {
  const form = event.target;
  if (!form.matches(".card-entry")) return;
  if (form.elements.key.value === spent) event.preventDefault();
  else sending = form.elements.cards.value;
});

on("done", ({ target }) => {
  if (!target.matches(".card-entry")) return;
  const field = target.elements.cards;
  if (field.value.startsWith(sending)) field.value = field.value.slice(sending.length);
  spent = target.elements.key.value;
  sending = null;
});

on("input", ({ target }) => target === cardField() && sendCards());

on("click", ({ target }) => {
  const [card, field] = [target.closest("[data-card]")?.dataset.card, cardField()];
  if (!card) return;
  const waiting = !field.matches("[aria-invalid]") && WHOLE_CARDS.test(field.value);
  field.value = `${waiting ? field.value : ""} ${card}`;
  field.focus({ preventScroll: true });
  sendCards();
});

function takeCards() {
  const field = cardField();
  if (!field) return;
  if (document.activeElement === document.body) field.focus({ preventScroll: true });
  if (field.form.querySelector(".error")) {
    sending ??= field.value;
    field.select(); // so that the right card is typed over it
  } else if (sending === null) {
    sendCards();
  }
}
on("htmx:afterSettle", takeCards);
on("DOMContentLoaded", takeCards);
