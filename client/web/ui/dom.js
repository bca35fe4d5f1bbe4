// All text reaches the page through textContent, so a player's name is never markup.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
export function typedById(id, type) {
  const element = byId(id);
  if (!(element instanceof type)) throw new Error(`#${id} is not a ${type.name}.`);
  return element;
}

/** Leaves the page alone if nothing changes, so it can be called for every frame. @param {string} id @param {string} text */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} id @param {boolean} shown */
export function show(id, shown) {
  byId(id).toggleAttribute('hidden', !shown);
}

/** @param {string} tag @param {string | number} text */
export function make(tag, text = '') {
  return Object.assign(document.createElement(tag), { textContent: String(text) });
}

/**
 * A press and a release on the element, so a thumb that lands there by mistake can slide off. Not a click, which a
 * second finger does not make while a thumb is on a stick.
 * @param {HTMLElement} element @param {() => void} tapped
 */
export function onTap(element, tapped) {
  let pressedBy = NaN;
  element.addEventListener('pointerdown', ({ pointerId, button }) => (pressedBy = button === 0 ? pointerId : NaN));
  element.addEventListener('pointerup', ({ pointerId, clientX, clientY }) => {
    if (pointerId === pressedBy && element.contains(document.elementFromPoint(clientX, clientY))) tapped();
    pressedBy = NaN;
  });
}
