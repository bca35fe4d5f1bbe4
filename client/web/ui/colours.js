// The picture's colours, for the HUD to match.

import { core } from '../lib/core.js';

/** @param {number} rgb */
export const css = (rgb) => `#${rgb.toString(16).padStart(6, '0')}`;

/** @param {number} team */
export const teamColour = (team) => css(core.orrc_team_rgb(BigInt(team)));

/** In the client's last frame. @param {import('../lib/client.js').Client} client @param {number} ship */
export const shipColour = (client, ship) => css(core.orrc_ship_rgb(client.viewAddress, BigInt(ship)));
