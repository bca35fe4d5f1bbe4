-- Survivors: hold out together against a growing horde, and then kill the boss.
--
-- A round goes "horde" (timed waves), "boss" (in a sealed arena), "sweep" (the magnet takes its orbs) and "over".
-- It is lost when nobody is left alive. The world moves and fights; this file decides what appears, twice a second.

local WIDTH, HEIGHT = 2100, 1400
local BEAT_S = 0.5
local ARENA_HALF = 580
local REVIVE_RADIUS = 110
local NOVA_STEP, NOVA_POWER_MAX = 0.25, 3

params = {
  waves = 10,
  wave_s = 18,
  horde = 760, -- Enemies at once in the last wave.
  toughness = 1.0, -- Multiplies the hit points of all enemies.
  boss_hp = 6000, -- For each ship.
  nova_s = 10, -- The wait between two novas.
  revive_s = 2, -- With a friend beside the wreck,
  alone_s = 40, -- and with none.
}

---@param power number
local function nova_named(power)
  return power == 1 and "nova" or ("nova_%d"):format(100 * power)
end

-- One for each power that upgrades can give.
local novas = {}
for power = 1, NOVA_POWER_MAX, NOVA_STEP do
  novas[nova_named(power)] = {label = "Nova", cooldown_s = params.nova_s, reach = 170 * math.sqrt(power), arc = 6.3,
                              damage = 40 * power, color = {150, 220, 255}}
end

config = {
  game = {
    title = "Survivors",
    help = "Outlast the waves together and kill the boss, and stay in a fallen friend's circle to revive them. " ..
           "Enemies drop orbs, and each level offers three upgrades as cards: choose one, or the first is taken. " ..
           "The nova hurts all around you. A crate holds a repair kit, a magnet or a bomb. " ..
           "The round is lost when nobody is left alive.",
    death_message = "You are down",
    panels = {"health", "level", "score", "scores", "deaths", "abilities", "minimap", "feed"},
  },
  world = {width = WIDTH, height = HEIGHT, view_width = 1920, view_height = 1080, intermission_s = 8},
  ship = {
    body = "fighter", capacity = 8, auto_respawn = false, join_shield_s = 10, shield_s = 3, bullet_life_s = 0.6,
    level_costs = {12, 20, 30, 45, 65, 90, 120, 160}, level_growth_percent = 25,
  },
  bodies = {fighter = {ability1 = "nova"}},
  abilities = novas,
  orbs = {spawn_mult = 1, magnet_range = 130, cap_floor = 20, cap_fraction = 0},
  ring = {count = 0, compress_button = false},
  asteroids = {count = 0},
  terrain = {
    pieces = 6, floaters = 8, piece_radius = 80,
    zones = {{name = "start", x = WIDTH / 2, y = HEIGHT / 2, radius = 200, spawn = true}},
  },
  actors = {
    grunt = {radius = 11, hp = 18, move = "chase", speed = 70, contact_damage = 5, xp = 1, color = {240, 90, 90},
             health_bar = false},
    dart = {radius = 9, hp = 8, move = "chase", speed = 170, agility = 2, contact_damage = 4, xp = 1,
            shape = "triangle", color = {255, 170, 60}, health_bar = false},
    brute = {radius = 22, hp = 110, move = "chase", speed = 50, contact_damage = 15, xp = 6,
             shape = "hexagon", color = {190, 100, 255}},
    spitter = {radius = 13, hp = 24, move = "chase", speed = 80, keep_away = 340, xp = 3, fire_rate = 0.25, damage = 6,
               bullet_speed = 220, bullet_life_s = 2, shape = "diamond", color = {255, 110, 200}},
    boss = {radius = 64, move = "chase", speed = 75, keep_away = 120, contact_damage = 30, fire_rate = 1, shots = 15,
            spread = 6.283, damage = 14, bullet_speed = 240, shape = "star", color = {255, 60, 110}},
    crate = {radius = 18, hp = 30, xp = 8, shape = "square", color = {200, 160, 100}},
    repair = {radius = 14, collectable = true, shape = "square", color = {235, 255, 240}},
    magnet = {radius = 12, collectable = true, shape = "diamond", color = {90, 200, 255}},
    bomb = {radius = 14, collectable = true, shape = "star", color = {255, 240, 120}},
  },
  sounds = {
    shot = {file = "stock:shot", event = "use", ability = "default", volume = 0.12, pitch_variation = 0.08},
    death = {file = "stock:death", event = "death", volume = 0.8},
    respawn = {file = "stock:respawn", event = "respawn", volume = 0.4},
    start = {file = "stock:start", event = "round_start", volume = 0.5},
    finish = {file = "stock:finish", event = "round_over", volume = 0.6},
    kill = {file = "stock:pop", event = "actor_died", volume = 0.25, pitch_variation = 0.25},
    boss = {file = "stock:explosion", event = "actor_died", type = "boss"},
    bomb = {file = "stock:explosion", event = "blast", volume = 0.7},
    orb = {file = "stock:pickup", event = "pickup", own = true, volume = 0.15, pitch_variation = 0.12},
    repair = {file = "stock:heal", event = "touch", type = "repair", volume = 0.5},
    magnet = {file = "stock:chime", event = "touch", type = "magnet", volume = 0.5},
    level_up = {file = "stock:level_up", event = "level_up", own = true, volume = 0.5},
    alert = {file = "stock:alert", event = "announce", volume = 0.4},
  },
  emitters = {
    level_up = {event = "level_up", count = 30, color = {255, 220, 90}, speed_min = 140, speed_max = 180},
  },
}
for name in pairs(novas) do config.sounds[name] = {file = "stock:nova", event = "use", ability = name, volume = 0.7} end

-- Who comes from which wave on, and how often beside the others.
local ENEMIES = {
  {type = "grunt", wave = 1, weight = 30},
  {type = "dart", wave = 2, weight = 6, warning = "darts are fast"},
  {type = "brute", wave = 4, weight = 3, warning = "brutes hit hard"},
  {type = "spitter", wave = 6, weight = 1, warning = "spitters shoot back"},
}

-- Each adds `step` to a stat of a player. Those with `of_ship` are fields of adjust_ship; this file keeps the rest.
local UPGRADES = {
  {text = "Heavy rounds: +40% damage", stat = "damage", step = 0.4, of_ship = true},
  {text = "Autoloader: +30% fire rate", stat = "fire_rate", step = 0.3, of_ship = true},
  {text = "Afterburner: +12% speed", stat = "speed", step = 0.12, of_ship = true},
  {text = "Tractor beam: +60% magnet range", stat = "magnet", step = 0.6, of_ship = true},
  {text = "Plating: +40 hull", stat = "max_hp", step = 40, of_ship = true},
  {text = "Nanobots: repair 1 hull a second", stat = "repair", step = 1},
  {text = "Supernova: a wider, stronger nova", stat = "nova", step = NOVA_STEP},
  {text = "Flak: 4 more shots all round", stat = "flak", step = 4},
}

---@class Player
---@field stats table<string, number> By the `stat` of an upgrade.
---@field identity? integer With its name, what tells it from others if it leaves and joins again.
---@field revive_s? number How far its reviving had got when it left.
---@field wreck? {name: string, x: number, y: number, revive_s: number} While it is dead.

---@class Survivors
---@field phase "horde"|"boss"|"sweep"|"over"
---@field beats integer In this phase.
---@field wave integer
---@field players table<integer, Player> By ship.
---@field tally table<string, integer> For the report.
---@field deserted? {identity?: integer, wreck: table}[] Those who left a wreck.
state = {phase = "over", beats = 0, wave = 0, players = {}, tally = {}}

---@return Ship[]
local function living_ships()
  local living = {}
  for _, ship in ipairs(world.ships()) do
    if ship.alive then living[#living + 1] = ship end
  end
  return living
end

---@generic T
---@param list T[]
---@return T
local function any_of(list)
  return list[math.random(#list)]
end

---@param ship Ship
---@param amount number
local function heal(ship, amount)
  if ship.alive and amount > 0 then cmd.heal{ship = ship.id, amount = amount} end
end

---- Players: upgrades, the nova and reviving ----

---@param ship Ship
---@param identity? integer
---@return Player
local function enlist(ship, identity)
  state.players[ship.id] = {stats = {repair = 0, nova = 1, flak = 0}, identity = identity ~= 0 and identity or nil}
  if ship.body == "" then cmd.set_ship{ship = ship.id, body = "fighter"} end
  return state.players[ship.id]
end

---@param id integer
local function clear_wreck(id)
  local wreck = state.players[id].wreck
  if not wreck then return end
  state.players[id].wreck = nil
  for _, zone in ipairs(world.zones()) do
    if zone.name == wreck.name and zone.x == wreck.x and zone.y == wreck.y then
      return cmd.remove{kind = "zone", id = zone.id}
    end
  end
end

-- Leaving is no way to be revived: whoever left a wreck comes back as that wreck.
function on.join(event)
  local ship = world.ship(event.ship)
  if not ship then return end
  local player = enlist(ship, event.identity)
  if state.phase == "over" or not ship.alive then return end
  for i, deserter in ipairs(state.deserted or {}) do
    local wreck = deserter.wreck
    if player.identity and deserter.identity == player.identity or wreck.name == ship.name then
      table.remove(state.deserted, i)
      player.revive_s = wreck.revive_s
      cmd.place_ship{ship = ship.id, x = wreck.x, y = wreck.y}
      return cmd.set_ship{ship = ship.id, hp = 0}
    end
  end
end

function on.leave(event)
  local player = state.players[event.ship]
  local wreck = player and player.wreck
  if wreck then
    clear_wreck(event.ship)
    state.deserted = state.deserted or {}
    table.insert(state.deserted, {identity = player.identity, wreck = wreck})
  end
  state.players[event.ship] = nil
end

function on.level_up(event)
  if state.phase ~= "horde" and state.phase ~= "boss" then return end
  local player, deck, choices = state.players[event.ship], {}, {}
  for _, upgrade in ipairs(UPGRADES) do
    if upgrade.stat ~= "nova" or not player or player.stats.nova < NOVA_POWER_MAX then deck[#deck + 1] = upgrade end
  end
  for i = 1, 3 do choices[i] = table.remove(deck, math.random(#deck)).text end
  cmd.ask{ship = event.ship, key = "upgrade", text = "Upgrade " .. event.level, choices = choices, seconds = 10}
end

function on.choice(event)
  local player, ship = state.players[event.ship], world.ship(event.ship)
  for _, upgrade in ipairs(UPGRADES) do
    if player and ship and upgrade.text == event.text then
      if upgrade.of_ship then
        cmd.adjust_ship{ship = ship.id, [upgrade.stat] = upgrade.step}
      else
        player.stats[upgrade.stat] = player.stats[upgrade.stat] + upgrade.step
      end
      if upgrade.stat == "max_hp" then heal(ship, upgrade.step) end
      if upgrade.stat == "nova" then
        cmd.set_ship{ship = ship.id, ability1 = nova_named(math.min(player.stats.nova, NOVA_POWER_MAX))}
      end
    end
  end
end

function on.death(event)
  local player, ship = state.players[event.ship], world.ship(event.ship)
  if not player or not ship or state.phase == "over" then return end
  player.wreck = {name = ship.name, x = event.x, y = event.y, revive_s = player.revive_s or 0}
  player.revive_s = nil
  cmd.add_zone{name = ship.name, x = event.x, y = event.y, radius = REVIVE_RADIUS, visible = true}
  cmd.announce{text = ship.name .. " needs reviving!"}
end

function on.respawn(event)
  if state.players[event.ship] then clear_wreck(event.ship) end
end

---@param ship Ship
---@param player Player
local function tend_wreck(ship, player)
  local wreck = player.wreck
  if not wreck then return end
  wreck.revive_s = wreck.revive_s + BEAT_S * params.revive_s / params.alone_s
  for _, helper in ipairs(world.in_circle(wreck.x, wreck.y, REVIVE_RADIUS, "ship")) do
    if helper.alive then
      wreck.revive_s = wreck.revive_s + BEAT_S
      cmd.show{ship = helper.id, key = "revive", text = "Reviving " .. ship.name, value = wreck.revive_s,
               max = params.revive_s, seconds = 2 * BEAT_S}
    end
  end
  cmd.show{ship = ship.id, key = "revive", text = "Reviving. A friend can speed it up", value = wreck.revive_s,
           max = params.revive_s, seconds = 2 * BEAT_S}
  if wreck.revive_s >= params.revive_s then
    state.tally.revives = state.tally.revives + 1
    cmd.respawn{ship = ship.id, x = wreck.x, y = wreck.y}
  end
end

---@param ship Ship
---@param player Player
local function tend_ship(ship, player)
  if state.beats % 4 ~= 0 then return end
  heal(ship, player.stats.repair * 4 * BEAT_S)
  for shot = 1, player.stats.flak do
    local angle = ship.heading + 2 * math.pi * shot / player.stats.flak
    cmd.spawn_bullet{ship = ship.id, x = ship.x, y = ship.y, vx = 700 * math.cos(angle), vy = 700 * math.sin(angle)}
  end
end

-- Nobody falls far behind the leader, so a latecomer or a medic still gets upgrades.
---@param ships Ship[]
local function share_xp(ships)
  local best = 0
  for _, ship in ipairs(ships) do best = math.max(best, ship.xp) end
  for _, ship in ipairs(ships) do
    if ship.xp < best * 2 // 3 then cmd.give_xp{ship = ship.id, amount = best * 3 // 4 - ship.xp} end
  end
end

---- Crates and pickups ----

---@type table<string, fun(ship: Ship)>
local PICKUPS = {
  repair = function(ship) heal(ship, 50) end,
  magnet = function(ship) cmd.magnet{ship = ship.id} end,
  bomb = function(ship) cmd.blast{ship = ship.id, x = ship.x, y = ship.y, radius = 320, amount = 80} end,
}

local function drop_crates()
  for _ = world.count("actor", "crate") + 1, 4 do
    cmd.spawn_actor{type = "crate", x = math.random(200, WIDTH - 200), y = math.random(200, HEIGHT - 200)}
  end
end

function on.touch(event)
  local effect = PICKUPS[event.type]
  local ship = effect and world.ship(event.ship)
  if ship and ship.alive then effect(ship) end
end

---- The horde ----

-- The enemies of this wave, each of which replaces those before it `weight` times in `total`.
---@param ship_count integer
---@return {type: string, hp: number, weight: integer, total: integer}[]
local function wave_enemies(ship_count)
  local toughness = params.toughness * (0.4 + 0.168 * ship_count) * (1 + 0.2 * (state.wave - 1))
  local enemies, total = {}, 0
  for i, enemy in ipairs(ENEMIES) do
    if enemy.wave > math.max(state.wave, 1) then break end
    total = total + enemy.weight
    enemies[i] = {type = enemy.type, hp = toughness * world.tunable("actors." .. enemy.type .. ".hp"),
                  weight = enemy.weight, total = total}
  end
  return enemies
end

-- A pack comes in from the edge of the world, where no ship is near if such a place is found.
---@param count integer
---@param ship_count integer
local function spawn_pack(count, ship_count)
  local x, y
  for _ = 1, 8 do
    x, y = math.random(0, WIDTH), math.random(0, HEIGHT)
    if math.random(2) == 1 then x = any_of{0, WIDTH} else y = any_of{0, HEIGHT} end
    if #world.in_circle(x, y, 500, "ship") == 0 then break end
  end
  local enemies, random, spawn = wave_enemies(ship_count), math.random, cmd.spawn_actor
  for _ = 1, count do
    local drawn = enemies[1]
    for i = 1, #enemies do
      if random(enemies[i].total) <= enemies[i].weight then drawn = enemies[i] end
    end
    spawn{type = drawn.type, x = x + random(-150, 150), y = y + random(-150, 150), hp = drawn.hp}
  end
end

local function clear_field()
  for _, actor in ipairs(world.actors()) do cmd.set_actor{id = actor.id, hp = 0} end
end

-- A blast of the same tick may have got to an actor first, which is no fault.
function on.refused(event)
  if event.cmd ~= "set_actor" then print(event.cmd .. " was refused: " .. event.reason) end
end

---@param ship_count integer
local function start_boss(ship_count)
  state.phase, state.beats, state.deserted = "boss", 0, nil
  clear_field()
  cmd.seal_arena{half = ARENA_HALF}
  for id, player in pairs(state.players) do
    if player.wreck and player.wreck.revive_s < params.revive_s then cmd.respawn{ship = id} end
  end
  cmd.spawn_actor{type = "boss", x = WIDTH / 2, y = 0, hp = params.boss_hp * ship_count}
  cmd.announce{text = "No way out. Kill the boss!"}
end

---@param ship_count integer
local function run_horde(ship_count)
  local elapsed_s = state.beats * BEAT_S
  local wave = math.floor(elapsed_s / params.wave_s) + 1
  if wave > params.waves then return start_boss(ship_count) end
  if wave > state.wave then
    state.wave = wave
    local text = "Wave " .. wave
    for _, enemy in ipairs(ENEMIES) do
      if enemy.wave == wave and enemy.warning then text = text .. ": " .. enemy.warning end
    end
    cmd.announce{text = text}
    drop_crates()
  end
  local present = world.count("actor")
  local wanted = 20 + (params.horde - 20) * (wave / params.waves) ^ 2
  state.tally.horde = math.max(state.tally.horde, present)
  if present < wanted then spawn_pack(math.ceil(math.min(wanted - present, wanted / 16)), ship_count) end
  cmd.show{key = "goal", text = ("Wave %d of %d"):format(wave, params.waves), value = elapsed_s % params.wave_s,
           max = params.wave_s}
end

---- The boss ----

-- Its escort keeps growing, so the fight has an end.
---@param ship_count integer
local function run_boss(ship_count)
  local boss = world.actors("boss")[1]
  if boss then cmd.show{key = "goal", text = "Boss", value = boss.hp, max = boss.max_hp} end
  if state.beats % 4 == 0 and world.count("actor") < params.horde then spawn_pack(state.beats // 4, ship_count) end
end

function on.actor_died(event)
  if event.type == "boss" and state.phase == "boss" then
    state.phase = "sweep"
    cmd.show{key = "goal"}
    clear_field()
    cmd.open_arena{}
    for i = 1, 120 do
      local angle, speed = 2 * math.pi * i / 120, math.random(600, 2400)
      cmd.spawn_orb{x = event.x, y = event.y, vx = speed * math.cos(angle), vy = speed * math.sin(angle), amount = 25}
    end
    after(1, "sweep", event.killer)
  elseif event.killer == 0 then
    return
  elseif event.type == "crate" then
    cmd.spawn_actor{type = any_of{"repair", "repair", "magnet", "bomb"}, x = event.x, y = event.y}
  else
    state.tally.kills = state.tally.kills + 1
  end
end

---@param killer integer
function timer.sweep(killer)
  local ship = world.ship(killer)
  if not ship or not ship.alive then ship = living_ships()[1] end
  if ship then cmd.magnet{ship = ship.id} end
  after(3, "victory")
end

function timer.victory()
  if state.phase == "sweep" then cmd.end_round{victory = true, text = "The boss is dead"} end
end

---- The round ----

-- The novas follow their param, which can change at any time.
local nova_s = params.nova_s
local function follow_params()
  if nova_s == params.nova_s then return end
  nova_s = params.nova_s
  for name in pairs(novas) do cmd.set{key = "abilities." .. name .. ".cooldown_s", value = nova_s} end
end

function on.round_start()
  local veterans = state.players
  state = {phase = "horde", beats = 0, wave = 0, players = {}, tally = {kills = 0, revives = 0, horde = 0}}
  for _, ship in ipairs(world.ships()) do enlist(ship, veterans[ship.id] and veterans[ship.id].identity) end
  follow_params()
  every(BEAT_S, "beat")
end

function on.round_over()
  local tally, won = state.tally, state.phase == "sweep"
  report{won = won, wave = state.wave, kills = tally.kills, revives = tally.revives, horde = tally.horde}
  state.phase = "over"
end

function timer.beat()
  if state.phase ~= "horde" and state.phase ~= "boss" then return end
  follow_params()
  local ships, alive = world.ships(), 0
  if #ships == 0 then
    -- An empty room waits, and whoever comes next starts from the first wave.
    if state.wave > 0 then cmd.new_round{} end
    return
  end
  for _, ship in ipairs(ships) do
    local tend = ship.alive and tend_ship or tend_wreck
    tend(ship, state.players[ship.id])
    if ship.alive then alive = alive + 1 end
  end
  if alive == 0 then
    local text = state.phase == "boss" and "The boss wins" or "Overrun in wave " .. state.wave
    return cmd.end_round{defeat = true, text = text}
  end
  share_xp(ships)
  if state.phase == "horde" then run_horde(#ships) else run_boss(#ships) end
  state.beats = state.beats + 1
end
