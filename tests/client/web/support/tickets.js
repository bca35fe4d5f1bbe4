import { createHmac } from 'node:crypto';

export const TICKET_KEY = 'a key for this test, of more than 32 bytes';

export function ticketFor(sub, claims = {}) {
  const exp = Math.floor(Date.now() / 1000) + 3600;
  const signed = [{ alg: 'HS256' }, { sub, room: '*', role: 'player', exp, ...claims }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', TICKET_KEY).update(signed).digest('base64url')}`;
}
