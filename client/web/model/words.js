// Every sentence that the page says about the game and the connection.

/**
 * @typedef {import('../lib/mirror.js').GameEvent} GameEvent
 * @typedef {import('../lib/overview.js').Overview} Overview
 * @typedef {import('./session.js').Session} Session
 * @typedef {{title: string, detail: string, tone: 'plain' | 'bad' | 'good'}} Banner
 */

/** As m:ss, or h:mm:ss. @param {number} seconds */
export function clockTime(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const pad = (/** @type {number} */ number) => String(number).padStart(2, '0');
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

const TEAM_NAMES = ['Blue', 'Red', 'Yellow', 'Green', 'Violet', 'Orange', 'Pink', 'Cyan'];

/** After its colour. @param {number} team */
export const teamName = (team) => (TEAM_NAMES[team - 1] ? `${TEAM_NAMES[team - 1]} team` : `Team ${team}`);

/** Keeps a right-to-left name from turning the sentence around it. @param {string} name */
const isolated = (name) => `\u2068${name}\u2069`;

/** @param {GameEvent} death @param {Overview} overview */
function fate({ cause, killer }, overview) {
  if (cause === 'asteroid') return 'flew into an asteroid';
  if (cause === 'roid') return 'flew into the ring';
  if (cause === 'actor') return 'fell to an enemy';
  if (cause === 'blast') return killer ? `got blown up by ${isolated(overview.nameOf(killer))}` : 'got blown up';
  if (cause === 'bullet') return killer ? `got shot by ${isolated(overview.nameOf(killer))}` : 'got shot';
  return cause === 'command' ? 'blew up' : `met a deadly ${cause}`;
}

/** A line for the feed, or nothing. @param {GameEvent} event @param {Overview} overview */
export function describeEvent(event, overview) {
  const who = isolated(event.name || overview.nameOf(event.ship));
  switch (event.event) {
    case 'join':
      return `${who} joined`;
    case 'leave':
      return `${who} left`;
    case 'death':
      return `${who} ${fate(event, overview)}`;
    case 'talent':
      return `${who} freed a talent`;
    case 'compress':
      return `${event.ship ? who : 'The server'} compressed ${event.amount} XP into ${counted(event.roids, 'roid')}`;
    case 'round_start':
      return `Round ${event.round} has begun`;
    default:
      return '';
  }
}

export const SHIP_REPLACED = 'You were away too long, and your old ship has gone with its score.';

/** In place of what the server says about its limits, which is meant for its operator. @type {Record<string, string | undefined>} */
const TROUBLES = {
  room_full: 'the room is full',
  server_full: 'the server is full',
  too_many: 'too many people are playing from your network',
  timeout: 'the connection timed out',
  too_fast: 'this page sent too much at once',
  too_large: 'this page sent too much at once',
  too_slow: 'the connection is too slow to keep up',
  bad_frame: 'the server did not understand this page; try reloading it',
  bad_protocol: 'this page does not match the server; try reloading it',
};

/** A server's error in a player's words. @param {import('../lib/protocol.js').ServerError} error */
function plainly({ code, message }) {
  if (code === 'kicked' || code === 'banned') return message;
  if (message.includes('rooms_on_join')) return 'no more private rooms can be opened just now';
  if (code === 'denied' && /JWT|JSON|HS256|bytes|malformed|'\w+'/.test(message))
    return 'the ticket is not valid. It may have been cut off: copy the whole link again, or ask for a new one';
  return TROUBLES[code] ?? message.replace(/ \(\w+\.[\w.]+\)/g, '');
}

/** Why a stay ended or never began. @param {import('../lib/protocol.js').ServerError} error */
export function describeRefusal(error) {
  const { code, message } = error;
  if (code === 'lost' || code === 'unreadable') return message;
  return `${['kicked', 'room_closed', 'replaced'].includes(code) ? 'Disconnected' : 'Refused'}: ${plainly(error)}`;
}

/** @param {Session} session @returns {Banner} */
function roundBanner(session) {
  const { overview, welcome } = session;
  const { round, phase_end_tick, result } = overview.figures;
  const { reason, team, ship, name, score, text } = result;
  const why = text || (reason === 'ring_broken' ? 'The ring is broken.' : reason === 'time' ? 'Time is up.' : '');
  const named = reason === 'command';
  const points = score === undefined ? '' : ` with ${counted(score, 'point')}`;
  const leader = name && !named ? `${isolated(name)} came first${points}.` : '';
  const next = `Next round in ${session.secondsUntil(phase_end_tick)} s.`;
  const detail = [why, leader, next].filter(Boolean).join(text ? '\n' : ' ');
  if (team || (named && ship)) {
    const own = session.spectating || ship === welcome.ship || (team && team === overview.teamOf(welcome.ship));
    const winner = team ? teamName(team) : isolated(name || `Ship ${ship}`);
    return { title: `${winner} wins`, detail, tone: own ? 'good' : 'plain' };
  }
  const won = reason === 'ring_broken';
  return { title: `Round ${round} ${won ? 'won' : 'over'}`, detail, tone: won ? 'good' : 'plain' };
}

/** @param {Session} session @param {import('../lib/mirror.js').Scene} scene @returns {Banner} */
function deathBanner(session, scene) {
  const { death, overview, spectating } = session;
  const { follow, hud } = scene.state;
  const who = spectating ? isolated(overview.nameOf(follow)) : 'You';
  const how = death?.ship === follow ? `${who} ${fate(death, overview)}. ` : '';
  // The picture is behind the newest tick, so it still shows the wreck when the count has run out.
  const waitS = Math.max(1, session.secondsUntil(hud.respawn_tick));
  const when = hud.respawn_tick > 0 ? `Back in ${waitS} s.` : 'Waiting to be brought back.';
  return { title: 'Destroyed', detail: `${how}${when}`, tone: 'bad' };
}

/**
 * What to say across the middle of the screen, if anything.
 * @param {Pick<import('../lib/link.js').Link, 'state' | 'trouble' | 'attempts'>} link
 * @param {Session | null} session @returns {Banner | null}
 */
export function bannerFor(link, session) {
  if (link.state === 'reconnecting')
    return {
      title: 'Reconnecting…',
      detail: `Attempt ${link.attempts}. ${link.trouble ? plainly(link.trouble) : ''}`,
      tone: 'bad',
    };
  const scene = session?.scene;
  if (!scene) return { title: 'Connecting…', detail: 'Waiting for the server.', tone: 'plain' };
  if (session.alerted) return { title: 'New ship', detail: session.alerted.text, tone: 'bad' };
  if (session.overview.figures.phase === 'intermission') return roundBanner(session);
  if (session.playback.paused && !session.playback.replay)
    return { title: 'Paused', detail: 'The server has paused this room.', tone: 'plain' };
  return scene.followed && !scene.followed.status.alive ? deathBanner(session, scene) : null;
}
