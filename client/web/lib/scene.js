// The core's view as plain objects, which stay good for as long as they are kept.

import { EntityLayout, KINDS, ORRC_SHIP, ViewLayout, readEntity, readView } from './structs.js';

/**
 * @typedef {import('./structs.js').View} View
 * @typedef {import('./structs.js').Entity} Fields
 * @typedef {{id: number, pose: Fields, status: Fields}} Entity Its pose and its status are two names for one object.
 * @typedef {Omit<import('./structs.js').Event, 'fields'> & {fields: Record<string, any>}} GameEvent
 *
 * @typedef {object} SceneParts
 * @property {Record<typeof KINDS[number], Entity[]>} entities By the name of their kind.
 * @property {number} entityCount
 * @property {Entity | undefined} followed
 * @property {number} poseTick That of the entities.
 * @property {{x: number, y: number}} centre
 * @property {GameEvent[]} events
 * @property {Record<string, number>} tunables
 *
 * @typedef {Omit<View, keyof SceneParts | 'ship'> & SceneParts} Scene
 *   orrery_client.h says what each member means. A list that is not of this moment is the same array until it changes.
 */

/** @param {DataView} heap @param {number} at The view's. @param {boolean} shipsOnly */
function readEntities(heap, at, shipsOnly) {
  const lists = KINDS.map(() => /** @type {Entity[]} */ ([]));
  const first = heap.getUint32(at + ViewLayout.entities, true);
  const end = first + heap.getUint32(at + ViewLayout.entityCount, true) * EntityLayout.SIZE;
  for (let item = first; item < end; item += EntityLayout.SIZE) {
    if (shipsOnly && heap.getUint32(item + EntityLayout.kind, true) !== ORRC_SHIP) continue;
    const fields = readEntity(heap, item);
    lists[fields.kind].push({ id: fields.id, pose: fields, status: fields });
  }
  return /** @type {Scene['entities']} */ (Object.fromEntries(KINDS.map((kind, i) => [kind, lists[i]])));
}

/** @param {import('./structs.js').Event} event @returns {GameEvent} */
function nameFields(event) {
  const fields = event.fields.map(({ key, isText, text, number }) => [key, isText ? text : number]);
  return { ...event, fields: Object.fromEntries(fields) };
}

/**
 * @param {DataView} heap @param {number} at The view's.
 * @param {Scene | null} last Lends the lists that have not changed.
 * @param {boolean} brief Leaves out the bursts, and all entities but the ships. @returns {Scene}
 */
export function readScene(heap, at, last, brief) {
  const room = last?.roomRevision === heap.getUint32(at + ViewLayout.roomRevision, true) ? last : null;
  const screen = last?.screenRevision === heap.getUint32(at + ViewLayout.screenRevision, true) ? last : null;
  const sameFiles = last?.fileRevision === heap.getUint32(at + ViewLayout.fileRevision, true);
  const art = last?.artRevision === heap.getUint32(at + ViewLayout.artRevision, true) ? last : null;
  const view = readView(heap, at, {
    files: sameFiles ? last?.files : undefined,
    entities: [],
    bursts: brief ? [] : undefined,
    labels: screen?.labels,
    banners: screen?.banners,
    choices: screen?.choices,
    players: room?.players,
    ranking: room?.ranking,
    teams: room?.teams,
    sprites: art?.sprites,
    sounds: art?.sounds,
    tunables: room ? [] : undefined,
  });
  const entities = readEntities(heap, at, brief);
  return Object.assign(view, {
    entities,
    entityCount: heap.getUint32(at + ViewLayout.entityCount, true),
    followed: entities.ship.find((ship) => ship.id === view.follow),
    poseTick: view.tick,
    game: art?.game ?? view.game,
    centre: { x: view.centreX, y: view.centreY },
    events: view.events.map(nameFields),
    tunables: room?.tunables ?? Object.fromEntries(view.tunables.map(({ key, value }) => [key, value])),
  });
}
