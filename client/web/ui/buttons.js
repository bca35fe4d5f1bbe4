// The followed ship's buttons and effects, and the help's rows for them. A frame in which none changes leaves the page alone.

import { Button, Move } from '../lib/protocol.js';
import { hasPanel } from '../model/panels.js';
import { css } from './colours.js';
import { byId, hasChanged, make, setText, show } from './dom.js';

/**
 * @typedef {import('../lib/scene.js').Scene} Scene
 * @typedef {Scene['buttons'][number]} ShipButton
 */

/** @type {number[]} */
const BITS = [Button.FIRE, Button.ACTION_1, Button.ACTION_2, Button.ACTION_3, Button.ACTION_4];
/** A dial moves in so many steps, as each costs a repaint. */
const DIAL_STEPS = 24;

/** Its ammunition, or a long wait. @param {ShipButton} button */
function figureOf({ pool, ammo, magazine, loaded, reloadWaitS, waitS, cooldownS }) {
  if (pool && (ammo === 0 || magazine === 0)) return String(ammo);
  if (reloadWaitS > 0) return 'reloading';
  if (pool) return `${loaded} + ${ammo - loaded}`;
  if (magazine > 0) return `${loaded} / ${magazine}`;
  return waitS > 0 && cooldownS > 1 ? `${Math.ceil(waitS)} s` : '';
}

/** @param {number} number 0 for fire. @param {ShipButton} button */
function showState(number, button) {
  const [charge, figure] = [Math.floor(button.charge * DIAL_STEPS) / DIAL_STEPS, figureOf(button)];
  if (!hasChanged(number, `${charge} ${figure} ${button.ready} ${button.rgb}`)) return;
  const element = byId(`action-${number}`);
  element.style.setProperty('--share', String(charge));
  element.style.setProperty('--colour', css(button.rgb));
  element.classList.toggle('ready', button.ready);
  element.classList.toggle('empty', figure === '0');
  setText(`action-${number}-figure`, figure);
}

/** @param {ShipButton[]} buttons @param {boolean} aims */
function layOut(buttons, aims) {
  BITS.forEach((bit, number) => {
    const button = buttons.find((each) => each.button === bit);
    const name = button?.label || (number > 0 ? `Action ${number}` : 'Fire');
    const element = byId(`action-${number}`);
    show(element.id, Boolean(number > 0 ? button : button?.ability));
    element.classList.toggle('plain', !button?.ability);
    element.classList.toggle('unnamed', !button?.label);
    element.ariaLabel = name;
    element.style.setProperty('--letters', String(name.length));
    setText(`action-${number}-label`, button?.label ?? '');
    show(`help-${number}`, Boolean(button));
    setText(`help-${number}-label`, name);
  });
  const weapon = buttons.find(({ button }) => button === Button.FIRE);
  byId('actions').classList.toggle('many', buttons.length - (weapon ? 1 : 0) > 2);
  const uses = [aims && 'aim', weapon && !weapon.ability && (weapon.label || 'fire')].filter(Boolean);
  setText('aim-use', uses.join(', '));
  setText('mouse-use', uses.join(', '));
  show('mouse-hint', uses.length > 0);
  show('aim-stick', aims || Boolean(weapon));
  show('help-aim', aims);
}

/** @param {Scene} scene */
export function showButtons(scene) {
  const { buttons, own, follow } = scene;
  const aims = scene.entities.ship.find(({ id }) => id === (own || follow))?.status.move !== Move.DRIVE;
  byId('actions').classList.toggle('dead', scene.ownDead);
  byId('actions').classList.toggle('unlisted', !hasPanel(scene, 'abilities'));
  if (hasChanged('layout', `${aims}${buttons.map(({ button, label }) => `\n${button} ${label}`)}`))
    layOut(buttons, aims);
  for (const button of buttons) if (button.ability) showState(BITS.indexOf(button.button), button);
}

/** @param {Scene} scene */
export function showEffects(scene) {
  const borne = hasPanel(scene, 'effects') ? scene.effects.filter(({ leftS }) => leftS > 0) : [];
  const texts = borne.map(({ name, leftS }) => `${name} ${Math.ceil(leftS)} s`);
  if (!hasChanged('effects', texts.join())) return;
  const items = texts.map((text) => make('li', text));
  items.forEach((item, i) => item.style.setProperty('--colour', css(borne[i].rgb)));
  byId('effects').replaceChildren(...items);
}
