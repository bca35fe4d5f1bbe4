// The Invite buttons, which copy a link to the room.

import { make } from './dom.js';

const CONFIRMATION_MS = 2000;

/** It names the room and nothing of the player. @param {string} room */
function linkTo(room) {
  const link = new URL(location.pathname, location.origin);
  link.searchParams.set('room', room);
  return link.href;
}

/** A page from plain HTTP has no clipboard API, and can copy only a selection. @param {string} text @param {HTMLElement} beside */
function copyBySelecting(text, beside) {
  const holder = make('textarea', text);
  holder.readOnly = true;
  beside.after(holder);
  holder.select();
  const copied = document.execCommand('copy');
  holder.remove();
  return copied;
}

/** @param {HTMLElement} button @param {string} room */
export async function invite(button, room) {
  const link = linkTo(room);
  button.blur(); // Space fires, and would press it again.
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    if (!copyBySelecting(link, button)) {
      prompt('Send this link to a friend:', link);
      return;
    }
  }
  button.textContent = 'Copied';
  setTimeout(() => (button.textContent = 'Invite'), CONFIRMATION_MS);
}
