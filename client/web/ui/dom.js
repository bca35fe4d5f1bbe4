// All text reaches the page as text nodes, so a player's name is never markup.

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

/** What each part last showed. @type {Map<string | number, unknown>} */
const shown = new Map();

/** So that a frame in which a part has not changed leaves it alone. @param {string | number} part @param {unknown} state */
export function hasChanged(part, state) {
  if (shown.get(part) === state) return false;
  shown.set(part, state);
  return true;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {(Node | string)[]} parts */
export function make(tag, ...parts) {
  const element = document.createElement(tag);
  element.append(...parts);
  return element;
}

/**
 * A press and a release on the element, so a thumb that lands there by mistake can slide off. Not a click, which a
 * second finger does not make while a thumb is on a stick.
 * @param {HTMLElement} element @param {(pressed: Element) => void} tapped It is given the part that was pressed.
 */
export function onTap(element, tapped) {
  /** @type {{pointerId: number, target: Element} | null} */
  let press = null;
  element.addEventListener('pointerdown', ({ pointerId, button, target }) => {
    press = button === 0 && target instanceof Element ? { pointerId, target } : null;
  });
  element.addEventListener('pointerup', ({ pointerId, clientX, clientY }) => {
    if (pointerId === press?.pointerId && element.contains(document.elementFromPoint(clientX, clientY)))
      tapped(press.target);
    press = null;
  });
  // The click that follows a touch would land on whatever the tap has opened, and a mouse would take the focus.
  element.addEventListener('touchend', (event) => event.cancelable && event.preventDefault());
  element.addEventListener('mousedown', (event) => event.preventDefault());
  // One with no pointer is a keyboard's, or a screen reader's.
  element.addEventListener('click', ({ detail }) => detail === 0 && tapped(element));
}
