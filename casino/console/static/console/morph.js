// The swap style "morph": change an element into another, touching only what differs. Whatever is
// typed, focused or held open stays so, because its element stays.

htmx.defineExtension("morph", {
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    const fresh = fragment.firstElementChild;
    if (isLike(target, fresh)) morph(target, fresh);
    else target.replaceWith(fresh);
    return [target.isConnected ? target : fresh];
  },
});

function isLike(node, fresh) {
  const key = (each) =>
    each.getAttribute?.("id") ?? each.getAttribute?.("hx-get") ?? each.getAttribute?.("name");
  return node.nodeName === fresh.nodeName && key(node) === key(fresh);
}

function morph(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.matches(".htmx-request")) fresh.classList.add("htmx-request");
  for (const name of node.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  morphChildren(node, [...fresh.childNodes]);
}

// Moving an element would cost it the focus, so those that stay are never moved.
function morphChildren(parent, wanted) {
  let next = parent.firstChild;
  const dropUntil = (kept) => {
    while (next !== kept) {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
    }
  };
  for (const fresh of wanted) {
    const kept = findLike(next, fresh);
    if (kept) {
      dropUntil(kept);
      next = kept.nextSibling;
      morph(kept, fresh);
    } else {
      parent.insertBefore(fresh, next);
    }
  }
  dropUntil(null);
}

// Only an element with an id is worth dropping others to reach.
function findLike(node, fresh) {
  if (!fresh.getAttribute?.("id")) return node && isLike(node, fresh) ? node : null;
  while (node && !isLike(node, fresh)) node = node.nextSibling;
  return node;
}
