// Every sentence that the page says about the game and the connection.

/**
 * @typedef {import('../lib/scene.js').GameEvent} GameEvent
 * @typedef {import('../lib/scene.js').Scene} Scene
 * @typedef {import('./session.js').Session} Session
 * @typedef {{title: string, detail: string, tone: 'plain' | 'bad' | 'good', small?: boolean}} Banner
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

/** The game's name for it, or else its colour's. @param {Scene} scene @param {number} team */
export const teamName = (scene, team) =>
  scene.game.teamNames[team - 1] || (TEAM_NAMES[team - 1] ? `${TEAM_NAMES[team - 1]} team` : `Team ${team}`);

/** @param {Scene} scene @param {number} ship */
const playerOf = (scene, ship) => scene.players.find((player) => player.ship === ship);

/** @param {Scene} scene @param {number} ship */
export const nameOf = (scene, ship) => playerOf(scene, ship)?.name || `Player ${ship}`;

/** Rounded up, and by the newest tick: the picture may be behind, and would count from one too many. @param {Scene} scene @param {number} tick */
export const secondsUntil = (scene, tick) => Math.max(0, Math.ceil((tick - scene.newestTick) / scene.tickRate));

/** Keeps a right-to-left name from turning the sentence around it. @param {string} name */
const isolated = (name) => `\u2068${name}\u2069`;

/** @param {GameEvent['fields']} death @param {Scene} scene */
function fate({ cause, killer }, scene) {
  if (cause === 'asteroid') return 'flew into an asteroid';
  if (cause === 'roid') return 'flew into the ring';
  if (cause === 'actor') return 'fell to an enemy';
  if (cause === 'blast') return killer ? `got blown up by ${isolated(nameOf(scene, killer))}` : 'got blown up';
  if (cause === 'bullet') return killer ? `got shot by ${isolated(nameOf(scene, killer))}` : 'got shot';
  if (cause === 'strike') return killer ? `got struck down by ${isolated(nameOf(scene, killer))}` : 'got struck down';
  if (cause === 'effect') return killer ? `got worn down by ${isolated(nameOf(scene, killer))}` : 'got worn down';
  return cause === 'command' ? 'died' : `met a deadly ${cause}`;
}

/** A line for the feed, or nothing. @param {GameEvent} event @param {Scene} scene */
export function describeEvent(event, scene) {
  const { name, amount, roids, round } = event.fields;
  const who = isolated(name || nameOf(scene, event.ship));
  switch (event.name) {
    case 'join':
      return `${who} joined`;
    case 'leave':
      return `${who} left`;
    case 'death':
      return `${who} ${fate(event.fields, scene)}`;
    case 'talent':
      return `${who} freed a talent`;
    case 'compress':
      return `${event.ship ? who : 'The server'} compressed ${amount} XP into ${counted(roids, 'roid')}`;
    case 'round_start':
      return `Round ${round} has begun`;
    default:
      return '';
  }
}

/** @type {Banner} */
export const SHIP_REPLACED = {
  title: 'Starting again',
  detail: 'You were away too long, and your place has gone with its score.',
  tone: 'bad',
};

/** @param {Scene['playback']} playback @returns {Banner} */
export const drainBanner = ({ stopsInS }) => ({
  title: 'Last round',
  detail: `The server stops after this round${stopsInS > 0 ? `, within ${stopsInS} s` : ''}.`,
  tone: 'plain',
});

/** The server's messages have no capital and no full stop. @param {string} message */
export const sentence = (message) => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

/** @param {string} utc */
const localTime = (utc) => new Date(utc).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });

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
  if (code === 'kicked') return message;
  if (code === 'banned') return message.replace(/(?<=^[^:]* until )[\d-]+T[\d:]+Z/, localTime);
  if (message.includes('rooms_on_join')) return 'no more private rooms can be opened just now';
  if (code === 'denied' && /JWT|JSON|HS256|bytes|malformed|'\w+'/.test(message))
    return 'the ticket is not valid. It may have been cut off: copy the whole link again, or ask for a new one';
  return TROUBLES[code] ?? message.replace(/ \(\w+\.[\w.]+\)/g, '');
}

/** Why a stay ended or never began. @param {import('../lib/protocol.js').ServerError} error @param {boolean} endsStay */
export function describeRefusal(error, endsStay) {
  const { code, message } = error;
  if (code === 'lost') return message;
  if (code === 'bad_server') return `This page ${message}.`;
  if (code === 'kicked') return `You were removed from the room: ${message}`;
  return `${endsStay ? 'Disconnected' : 'Refused'}: ${plainly(error)}`;
}

/** @param {Scene} scene @returns {Banner} */
function roundBanner(scene) {
  const { round, phaseEndTick, result, game } = scene;
  const own = result.missed ? 0 : scene.own;
  const { reason, team, ship, name, score, hasScore, draw, text } = result;
  const next = `Next round in ${secondsUntil(scene, phaseEndTick)} s.`;
  /** @param {string} title @param {Banner['tone']} tone @param {string[]} parts @returns {Banner} */
  const banner = (title, tone, ...parts) => ({
    title,
    tone,
    detail: [...parts, next].filter(Boolean).join(text ? '\n' : ' '),
  });
  /** @param {boolean} won @param {string[]} parts */
  const verdict = (won, ...parts) =>
    won
      ? banner(game.victoryMessage || 'Victory', 'good', ...parts)
      : banner(game.defeatMessage || 'Defeat', 'bad', ...parts);

  const why = text || (reason === 'ring_broken' ? 'The ring is broken.' : reason === 'time' ? 'Time is up.' : '');
  const points = hasScore ? ` with ${counted(score, 'point')}` : '';
  const leader = name ? `${isolated(name)} came first${points}.` : '';
  if (reason === 'victory' || reason === 'defeat') return verdict(reason === 'victory', text);
  if (team || (reason === 'command' && ship)) {
    const winner = `${isolated(team ? teamName(scene, team) : name || nameOf(scene, ship))} wins`;
    if (own === 0) return banner(winner, 'good', why);
    const ours = ship === own || (team > 0 && team === playerOf(scene, own)?.team);
    return verdict(ours, why, text ? '' : `${winner}.`);
  }
  if (reason === 'ring_broken') return verdict(true, why, draw ? 'First place is shared.' : leader);
  if (draw) return banner('Draw', 'plain', why);
  return ship && ship === own ? verdict(true, why, leader) : banner(`Round ${round} over`, 'plain', why, leader);
}

/** Of the player, or of the one whom a spectator follows. @param {Scene} scene @param {boolean} old @returns {Banner} */
function deathBanner(scene, old) {
  const { own, follow, respawnTick, deathCause: cause, killer, game } = scene;
  const who = own ? 'You' : isolated(nameOf(scene, follow));
  const title = (own && game.deathMessage) || `${who} died`;
  // The picture is behind the newest tick, so it still shows the wreck when the count has run out.
  const waitS = Math.max(1, secondsUntil(scene, respawnTick));
  const when = respawnTick > 0 ? `Back in ${waitS} s.` : '';
  if (own && follow !== own) return { title, detail: `${watching(scene)} ${when}`.trim(), tone: 'bad', small: true };
  const how = cause && cause !== 'command' ? `${who} ${fate({ cause, killer }, scene)}. ` : '';
  return { title, detail: `${how}${when || 'Waiting to be brought back.'}`, tone: 'bad', small: own === 0 || old };
}

/** @param {Scene} scene */
const watching = (scene) => (scene.follow ? `Watching ${isolated(nameOf(scene, scene.follow))}.` : '');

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
  if (session.alerted) return session.alerted.banner;
  if (scene.intermission) return roundBanner(scene);
  if (scene.playback.paused && !scene.playback.replay)
    return { title: 'Paused', detail: 'The server has paused this room.', tone: 'plain' };
  if (scene.waiting)
    return { title: 'You play in the next round', detail: watching(scene), tone: 'plain', small: true };
  if (scene.own ? scene.ownDead : scene.followed?.status.alive === false) return deathBanner(scene, session.longDead);
  const elsewhere = scene.own !== 0 && scene.follow !== 0 && scene.follow !== scene.own;
  return elsewhere ? { title: '', detail: watching(scene), tone: 'plain', small: true } : null;
}
