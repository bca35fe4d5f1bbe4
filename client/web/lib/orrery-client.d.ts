// The package's types, which README.md describes. tests/client/kits/npm.test.mjs holds them to those of the source.

import type * as core from './orrery-core.js';

export type Intent = core.Input;
export type Entity = { id: number; pose: core.Entity; status: core.Entity };
export type GameEvent = Omit<core.Event, 'fields'> & { fields: Record<string, any> };
export type DrawList = Omit<core.DrawList, 'text'> & { text: Uint8Array };

export interface Hello {
  name?: string;
  room?: string;
  password?: string;
  ticket?: string;
  spectate?: boolean;
  any?: boolean;
  existing?: boolean;
  listed?: boolean;
  token?: string;
  guest?: string;
  predict?: boolean;
  particles?: boolean;
  files?: boolean;
  snapshot_rate?: number;
}

export interface Scene extends Omit<core.View, 'entities' | 'ship' | 'events' | 'tunables'> {
  entities: Record<core.Kind, Entity[]>;
  entityCount: number;
  followed: Entity | undefined;
  poseTick: number;
  centre: core.Point;
  events: GameEvent[];
  tunables: Record<string, number>;
}

export interface DrawData extends Omit<core.DrawData, 'world' | 'minimap' | 'stamps' | 'assets'> {
  world: DrawList;
  minimap: DrawList;
  stamps: DrawList[];
  assets: (Omit<core.Asset, 'data'> & { data: Uint8Array })[];
}

/** As much of a WebSocket as a link uses. */
export interface Socket extends Record<'onopen' | 'onmessage' | 'onclose', ((event: any) => void) | null> {
  binaryType: string;
  url?: string;
  framed?: boolean;
  send(bytes: Uint8Array<any>): void;
  close(): void;
}

type Constants<Name extends string> = Readonly<Record<Name, number>>;
export const Button: Constants<'FIRE' | 'COMPRESS' | 'ACTION_1' | 'ACTION_2' | 'ACTION_3' | 'ACTION_4'>;
export const Move: Constants<'THRUST' | 'WALK' | 'DRIVE'>;
export const Shape: Constants<'POLYGON' | 'LINE' | 'CIRCLE' | 'BOX' | 'GLOW' | 'TEXT' | 'STAMP' | 'QUADS'>;
export const Media: Constants<'IMAGE' | 'SOUND'>;

export function connect(openSocket: () => Socket, hello?: Hello): { client: Client | null; link: Link };
export function listRooms(openSocket: () => Socket, secrets?: Pick<Hello, 'password' | 'ticket'>): Promise<core.Rooms>;
export function rockMesh(id: number): { vertices: number[][]; faces: number[][] };
export function overTcp(stream: {
  on(event: string, listener: (data: any) => void): unknown;
  write(bytes: Uint8Array): unknown;
  destroySoon(): unknown;
  setNoDelay(on: boolean): unknown;
}): Socket;

export class Link {
  constructor(openSocket: () => Socket, hello: Hello, welcome?: (client: Client) => void);
  client: Client;
  state: 'connecting' | 'open' | 'reconnecting' | 'refused' | 'closed';
  trouble: { code: string; message: string; retry?: boolean } | null;
  attempts: number;
  bytesInPerS: number;
  bytesOutPerS: number;
  close(): void;
}

export class Client {
  constructor(hello: Hello, send: (bytes: Uint8Array<any>) => void, options?: { framed?: boolean });
  readonly status: core.Status;
  readonly rooms: core.Rooms | null;
  readonly askedPlayback: core.Playback;
  readonly left: boolean;
  readonly destroyed: boolean;
  predictor: { enabled: boolean; readonly predicting: boolean };
  steer(intent: Intent, nowS: number): void;
  frame(nowS: number, options?: { brief?: boolean }): Scene | null;
  say(text: string, options?: { team?: boolean }): boolean;
  mute(ship: number, muted?: boolean): void;
  isMuted(ship: number): boolean;
  choose(choice: number): void;
  sendMessage(text: string): boolean;
  look(target: number | core.Point): void;
  play(request: { seek?: number; speed?: number; paused?: boolean; step?: number }): void;
  leave(): void;
  fileBytes(hash: string): Uint8Array | null;
  destroy(): void;
  connect(): void;
  askForRooms(): void;
  disconnect(): void;
  receive(bytes: Uint8Array, nowS: number): boolean;
  keepAlive(nowS: number): void;
  wantedFile(): core.File | null;
  giveFile(hash: string, bytes: Uint8Array): boolean;
  downloadFile(hash: string): void;
}

export class Picture {
  draw(client: Client | null, window: Partial<core.Window>): DrawData;
  ready(hash: string): void;
}
