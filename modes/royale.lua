-- Royale: everybody lands on an island with a pistol, a storm closes in, and the last one alive wins.
--
-- A round goes "countdown" (unarmed, in the square), "fight" and "over". The map holds the crates, the bushes and the
-- places to land. The dead watch their killer, and latecomers watch somebody who is alive.

local CENTRE, FIRST_RADIUS = 1536, 2000
local RADII = {1150, 700, 400, 180, 0} -- Of the circle, after each time that it closes.
local SPECTATORS = 0 -- In place of a ship, for a camera.
local OUTLIVING = 20 -- Points for each rival outlived. A kill gives 1, so kills only break ties.
local OUTFITS, HEAL, VEST, HP_MAX = 6, 50, 25, 175

params = {
  countdown_s = 8,
  calm_s = 12, -- The circle rests for this long,
  closing_s = 14, -- and then closes for this long.
  storm_damage = 4, -- Each second, times the number of the circle.
  bot_error = 0.4, -- How far a bot's aim strays, in radians.
}

local GUNS = {
  pistol = {label = "Pistol", cooldown_s = 0.32, magazine = 8, reload_s = 1.1, damage = 10, jitter = 0.03},
  smg = {label = "SMG", cooldown_s = 0.1, magazine = 24, reload_s = 1.6, damage = 7, jitter = 0.11},
  shotgun = {label = "Shotgun", cooldown_s = 0.75, magazine = 4, reload_s = 1.8, damage = 8, shots = 7, spread = 0.4,
             jitter = 0.04, bullet_life_s = 0.36, knockback = 40},
  rifle = {label = "Rifle", cooldown_s = 0.9, magazine = 5, reload_s = 2, damage = 38, bullet_speed = 1500,
           sprite = "streak"},
  launcher = {label = "Launcher", magazine = 1, reload_s = 1.7, damage = 48, bullet_speed = 560, bullet_life_s = 1,
              blast_radius = 100, knockback = 400, sprite = "rocket"},
}
local RANK = {pistol = 1, smg = 2, shotgun = 2, rifle = 3, launcher = 3}

-- What each box holds: one item from each of its lists.
local BOXES = {
  crate = {{"smg", "smg", "shotgun", "shotgun", "rifle"}, {"medkit", "vest", "grenades"}},
  chest = {{"rifle", "launcher"}, {"vest"}, {"medkit", "grenades"}},
}

-- Frames of a sheet of squares, at the map's scale.
local function cut(file, side, first, last)
  return {file = "royale/" .. file, frame_width = side, frame_height = side, size = 3 * side,
          idle = {first, last or first}}
end

config = {
  game = {
    id = "royale", title = "Royale", safe_zone = "Storm", buttons = 0,
    help = "Be the last one alive. Shoot crates open, and walk over a gun to swap yours for it. Bushes and walls hide "
      .. "you, and red barrels explode. Keep out of the purple storm: the ring on the map shows where it will stop.",
    panels = {"health", "abilities", "kills", "minimap", "feed"},
    death_message = "You are out", victory_message = "Last one standing!",
  },
  map = {file = "royale/island.tmx", scale = 3},
  world = {view_width = 1280, view_height = 720, line_of_sight = true, late_join = "watch", intermission_s = 6},
  ship = {body = "castaway", capacity = 16, pvp = true, auto_respawn = false, join_shield_s = 0, bullet_speed = 950,
          bullet_life_s = 0.55},
  debris = {per_death = 0},
  bodies = {castaway = {move = "walk", radius = 18, max_speed = 220, turn_rate = 40, weapon = "", ability1 = "dash"}},
  abilities = {
    dash = {label = "Dash", cooldown_s = 3, dash_speed = 620, dash_s = 0.18},
    grenade = {label = "Bomb", cooldown_s = 1, ammo = "grenades", shots = 1, damage = 45, bullet_speed = 420,
               bullet_life_s = 0.85, bounces = 4, blast_radius = 130, knockback = 500, sprite = "grenade"},
  },
  actors = {crate = {radius = 20, hp = 18, sprite = "crate"}, chest = {radius = 22, hp = 45, sprite = "chest"},
            barrel = {radius = 17, hp = 18, sprite = "barrel"}},
  sprites = {
    bullet = cut("shots.png", 16, 1), streak = cut("shots.png", 16, 2), rocket = cut("shots.png", 16, 3),
    grenade = cut("shots.png", 16, 4),
    chest = cut("loot.png", 24, 29, 32), crate = cut("loot.png", 24, 33), barrel = cut("loot.png", 24, 34),
  },
  sounds = {
    dash = {file = "stock:boost", event = "use", ability = "dash", volume = 0.2},
    hit = {file = "stock:hit", event = "hit", volume = 0.2, pitch_variation = 0.2},
    blast = {file = "stock:explosion", event = "blast", volume = 0.7},
    crack = {file = "royale/crack.wav", event = "actor_died", volume = 0.5, pitch_variation = 0.15},
    loot = {file = "stock:pickup", event = "touch", own = true, volume = 0.4},
    death = {file = "stock:death", event = "death", volume = 0.6},
    finish = {file = "stock:finish", event = "round_over", volume = 0.6},
    tick = {file = "royale/tick.wav", volume = 0.3},
    start = {file = "stock:start", volume = 0.5},
    thunder = {file = "royale/thunder.wav", volume = 0.7},
  },
  emitters = {death = {count = 0}, splinters = {event = "actor_died", count = 16, color = {224, 168, 103}}},
}
for name, gun in pairs(GUNS) do
  gun.shots, gun.sprite, gun.bullet_radius = gun.shots or 1, gun.sprite or "bullet", 5
  config.abilities[name] = gun
  config.sounds[name] = {file = "royale/" .. name .. ".wav", event = "use", ability = name, volume = 0.35}
end
for row, item in ipairs{"smg", "shotgun", "rifle", "launcher", "medkit", "vest", "grenades"} do
  config.sprites[item] = cut("loot.png", 24, 4 * row - 3, 4 * row)
  config.actors[item] = {radius = 16, collectable = true, blocked = true, sprite = item}
end
-- people.png has a row of ten frames for each outfit with each thing to hold.
for outfit = 0, OUTFITS - 1 do
  for row, held in ipairs{"unarmed", "pistol", "smg", "shotgun", "rifle", "launcher"} do
    local at = 10 * (6 * outfit + row - 1)
    config.sprites[held .. outfit] = {
      file = "royale/people.png", frame_width = 32, frame_height = 24, size = 96, anchor_y = 0.58,
      idle = {at + 1, at + 2}, move = {at + 3, at + 6}, attack = {at + 7, at + 7}, die = {at + 8, at + 10},
    }
  end
end

---@alias Place {x: number, y: number}|Ship|Actor|Zone
---@class Royale
---@field phase "countdown"|"fight"|"over"
---@field seconds integer Until the countdown ends, or the circle next starts or stops.
---@field stage integer The number of the circle that is marked on the map.
---@field closing boolean
---@field circle? {x: number, y: number, radius: number} That circle.
---@field eye? Place Where the last circle will close, which nobody is told.
---@field watching table<integer, integer> Whom each dead player follows, and the spectators.
---@field kills integer
state = {phase = "over", seconds = 0, stage = 0, closing = false, watching = {}, kills = 0}

---@param a Place
---@param b Place
local function distance(a, b)
  return math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y))
end

---@param place Place
---@param radius number
local function somewhere_near(place, radius)
  local angle, out = 2 * math.pi * math.random(), radius * math.random()
  return {x = place.x + out * math.cos(angle), y = place.y + out * math.sin(angle)}
end

local function any_of(list) return list[math.random(#list)] end

---@return Ship[] # The best first.
local function living_ships()
  local living = {}
  for _, ship in ipairs(world.ships()) do
    if ship.alive then living[#living + 1] = ship end
  end
  table.sort(living, function(a, b) return a.score > b.score end)
  return living
end

---- Loot ----

-- The sprite shows what it holds.
local function arm(id, gun)
  cmd.set_ship{ship = id, weapon = GUNS[gun] and gun, sprite = gun .. id % OUTFITS}
end

---@param items string[]
---@param place Place
local function spill(items, place)
  local turn = 2 * math.pi * math.random()
  for i, item in ipairs(items) do
    local angle = turn + 2 * math.pi * i / #items
    cmd.spawn_actor{type = item, x = place.x, y = place.y, vx = 400 * math.cos(angle), vy = 400 * math.sin(angle)}
  end
end

function on.actor_died(event)
  if event.type == "barrel" then
    return cmd.blast{x = event.x, y = event.y, radius = 140, amount = 50, knockback = 500}
  end
  local items = {}
  for i, list in ipairs(BOXES[event.type] or {}) do items[i] = any_of(list) end
  spill(items, event)
end

function on.touch(event)
  local ship = world.ship(event.ship)
  if not ship or not ship.alive then return end
  if GUNS[event.type] then
    arm(ship.id, event.type)
  elseif event.type == "grenades" then
    cmd.give_ammo{ship = ship.id, ammo = "grenades", amount = 2}
  else
    if event.type == "vest" and ship.max_hp < HP_MAX then cmd.adjust_ship{ship = ship.id, max_hp = VEST} end
    cmd.heal{ship = ship.id, amount = event.type == "vest" and VEST or HEAL}
  end
end

---- The storm ----

-- Each circle lies on the way from the middle of the island to the eye, and so within the one before.
local function mark_next_circle()
  state.stage, state.closing, state.seconds = state.stage + 1, false, math.ceil(params.calm_s)
  local radius, old = RADII[state.stage], world.zone("Safe")
  local share = 1 - radius / FIRST_RADIUS
  local x, y = CENTRE + share * (state.eye.x - CENTRE), CENTRE + share * (state.eye.y - CENTRE)
  state.circle = {x = x, y = y, radius = radius}
  if old then cmd.remove{kind = "zone", id = old.id} end
  if radius > 0 then cmd.add_zone{name = "Safe", x = x, y = y, radius = radius, visible = true} end
end

local function run_storm()
  local storm = assert(world.zone("Storm"))
  for _, ship in ipairs(living_ships()) do
    if distance(ship, storm) > storm.radius then
      cmd.hurt{ship = ship.id, amount = params.storm_damage * state.stage}
      cmd.show{ship = ship.id, key = "warning", text = "Get out of the storm!", seconds = 1.2}
    end
  end
  if state.seconds > 0 then return end
  if not state.closing then
    local circle = assert(state.circle)
    state.closing, state.seconds = true, math.ceil(params.closing_s)
    cmd.set_zone{id = storm.id, x = circle.x, y = circle.y, radius = circle.radius, seconds = state.seconds}
    cmd.sound{sound = "thunder"}
  elseif RADII[state.stage + 1] then
    mark_next_circle()
  end
end

---- Who is left, and whom the others watch ----

-- Those who watched a ship that is out go on to its killer, or else to the leader.
---@param out {ship: integer, killer: integer}
function timer.pass_cameras(out)
  local heir = world.ship(out.killer)
  if not heir or not heir.alive then heir = living_ships()[1] end
  for viewer, watched in pairs(state.watching) do
    if heir and watched == out.ship then
      state.watching[viewer] = heir.id
      cmd.set_camera{ship = viewer, follow = heir.id}
    end
  end
end

-- Nobody should have to sit and watch bots.
local function offer_new_round()
  local people = {}
  for _, ship in ipairs(world.ships()) do
    if not ship.bot and ship.alive then return end
    if not ship.bot then people[#people + 1] = ship.id end
  end
  for _, id in ipairs(people) do
    cmd.ask{ship = id, key = "again", text = "Only bots are left", choices = {"Watch", "Play again"}, seconds = 15}
  end
end

---@param ending EndRound
local function finish(ending)
  if state.phase == "fight" then cmd.end_round(ending) end
  state.phase = "over"
end

function on.choice(event)
  if event.text == "Play again" then finish{text = "Only bots were left"} end
end

---@return integer
local function count_the_living()
  local living = living_ships()
  cmd.show{key = "alive", text = #living .. " alive"}
  if #living == 1 then finish{ship = living[1].id, text = living[1].name .. " has the island"} end
  if #living == 0 then finish{draw = true, text = "Nobody is left"} end
  return #living
end

function on.death(event)
  local ship, killer = world.ship(event.ship), world.ship(event.killer)
  if not ship or state.phase == "countdown" or world.status().phase ~= "playing" then return end
  spill({"medkit", ship.weapon ~= "pistol" and GUNS[ship.weapon] and ship.weapon or nil}, event)
  if killer then
    state.kills = state.kills + 1
    cmd.add_score{ship = killer.id, amount = 1}
    cmd.announce{ship = killer.id, text = "You got " .. ship.name}
  end
  for _, survivor in ipairs(living_ships()) do cmd.add_score{ship = survivor.id, amount = OUTLIVING} end
  cmd.show{ship = ship.id, key = "place", text = "You finished #" .. count_the_living() + 1}
  state.watching[ship.id] = ship.id
  after(0.6, "pass_cameras", {ship = ship.id, killer = event.killer})
  if not ship.bot and state.phase == "fight" then offer_new_round() end
end

function on.leave(event)
  state.watching[event.ship] = nil
  if state.phase == "fight" then count_the_living() end
  timer.pass_cameras{ship = event.ship, killer = 0}
end

---- The round ----

---@param ships Ship[]
local function land(ships)
  local drops = {}
  for _, ship in ipairs(ships) do
    if #drops == 0 then drops = world.objects("drop") end
    local drop = table.remove(drops, math.random(#drops))
    cmd.place_ship{ship = ship.id, x = drop.x, y = drop.y}
    cmd.set_ship{ship = ship.id, ability2 = "grenade"}
    arm(ship.id, "pistol")
  end
end

---@param ships Ship[]
local function start_fight(ships)
  local eye = any_of(world.objects("crate"))
  state.phase, state.eye = "fight", {x = eye.x, y = eye.y}
  land(ships)
  mark_next_circle()
  count_the_living()
  cmd.set_round{open = false}
  cmd.announce{text = "Shoot a crate for a better gun!"}
  cmd.sound{sound = "start"}
end

function timer.second()
  state.seconds = state.seconds - 1
  if state.phase == "countdown" then
    local ships = living_ships()
    if #ships < 2 then
      state.seconds = math.ceil(params.countdown_s)
      return cmd.show{key = "clock", text = "Waiting for a rival"}
    end
    state.watching[SPECTATORS] = ships[1].id
    cmd.set_camera{follow = ships[1].id}
    if state.seconds > 0 then
      cmd.show{key = "clock", text = "Last one alive wins. Starting in " .. state.seconds}
      return cmd.sound{sound = "tick"}
    end
    start_fight(ships)
  elseif state.phase == "fight" then
    run_storm()
  end
  if state.phase ~= "fight" then return end
  cmd.show{key = "clock", text = state.closing and "The storm is closing" or "The storm moves in " .. state.seconds,
           value = state.seconds, max = state.closing and params.closing_s or params.calm_s}
end

function on.join(event)
  arm(event.ship, "unarmed")
  if state.phase ~= "fight" then return end
  land{world.ship(event.ship)} -- The operator lets latecomers play, or it came just as the countdown ended.
  count_the_living()
end

function on.round_start()
  state = {phase = "countdown", seconds = math.ceil(params.countdown_s), stage = 0, closing = false, watching = {},
           kills = 0}
  for _, ship in ipairs(world.ships()) do arm(ship.id, "unarmed") end
  cmd.add_zone{name = "Storm", x = CENTRE, y = CENTRE, radius = FIRST_RADIUS, visible = true}
  cmd.set_round{open = true} -- Until the countdown is over.
  every(1, "second")
end

function on.round_over()
  state.phase = "over"
  cmd.show{key = "clock"}
  report{kills = state.kills, circle = state.stage}
end

---- Bots ----

---@param ship Ship
---@param item Actor
local function wants(ship, item)
  if RANK[item.type] then return RANK[item.type] > (RANK[ship.weapon] or 0) end
  if item.type == "medkit" then return ship.hp < ship.max_hp end
  return item.type ~= "barrel"
end

local function nearest(ship, things, suits)
  local best
  for _, thing in ipairs(things) do
    if (not best or distance(ship, thing) < distance(ship, best)) and suits(thing) then best = thing end
  end
  return best
end

-- A bot strolls from one place in the circle to the next, and loots on the way. At first it picks few fights.
function bot.think(ship)
  local circle, plan = state.circle, cache[ship.id]
  if state.phase ~= "fight" or not circle then return {go = false, attack = false, press = false} end
  if not plan or plan.stage ~= state.stage or world.tick() > plan.stale then
    plan = {go = somewhere_near(circle, 0.9 * circle.radius), stage = state.stage, stale = world.tick() + 600}
    cache[ship.id] = plan
  end
  local fleeing = state.closing and distance(ship, circle) > circle.radius
  local reach = ship.hp < ship.max_hp and 400 or math.min(400, 130 * state.stage)
  local rival = nearest(ship, world.in_circle(ship.x, ship.y, reach), function(other)
    return other.alive and other.id ~= ship.id and not world.raycast(ship.x, ship.y, other.x, other.y)
  end)
  if rival then
    local aim = somewhere_near(rival, params.bot_error * distance(ship, rival))
    return {go = fleeing and plan.go or nil, attack = rival, aim = aim}
  end
  local item = not fleeing and nearest(ship, world.in_circle(ship.x, ship.y, 330, "actor"), function(actor)
    return wants(ship, actor) and (not state.closing or distance(actor, circle) < circle.radius)
  end)
  return item and BOXES[item.type] and {attack = item} or {go = item or plan.go, attack = false}
end
