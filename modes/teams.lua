-- Teams: Blue and Red fight over a hill. The side with more ships on it scores each second, and so does each kill.
-- The first to the score limit wins, and if both reach it in one tick it is a draw.

local WIDTH, HEIGHT = 2600, 1500
local NAMES = {"Blue", "Red"} -- Of teams 1 and 2, as clients colour them.
local BASE_X = {170, WIDTH - 170}
local HILL = {x = WIDTH / 2, y = HEIGHT / 2, radius = 190}
local REPAIR_SPOTS = {{x = WIDTH / 2, y = 170}, {x = WIDTH / 2, y = HEIGHT - 170}}

params = {
  score_limit = 150,
  hill_points = 1, -- Each second.
  kill_points = 1,
  boost_s = 6, -- The wait between two boosts.
  repair_s = 15, -- The wait before a repair kit comes back.
}

---- The level ----

-- The cover of Blue's half, placed from the centre. Red's is the same turned half round, so neither side is favoured.
local COVER = {
  {x = -860, y = 0, outline = {{70, -130}, {20, -130}, {-90, 0}, {20, 130}, {70, 130}, {-20, 0}}}, -- Screens the base.
  {x = -620, y = -380, outline = {{-130, -130}, {-80, -130}, {-80, -25}, {130, -25}, {130, 25}, {-130, 25}}},
  {x = -600, y = 400, outline = {{-140, -25}, {140, -25}, {140, 25}, {-140, 25}}},
  {x = -520, y = 70, radius = 55},
  {x = -250, y = -150, outline = {{-45, 50}, {15, -70}, {55, -50}, {-5, 70}}}, -- At the foot of the hill.
  {x = -210, y = 230, radius = 45},
  {x = 0, y = -420, outline = {{-150, -22}, {150, -22}, {150, 22}, {-150, 22}}}, -- Hides a repair kit.
}

---@return AddTerrain[]
local function both_halves()
  local shapes = {}
  for _, side in ipairs{1, -1} do
    for _, piece in ipairs(COVER) do
      local outline = {}
      for i, point in ipairs(piece.outline or {}) do outline[i] = {side * point[1], side * point[2]} end
      shapes[#shapes + 1] = {x = HILL.x + side * piece.x, y = HILL.y + side * piece.y, radius = piece.radius,
                             outline = piece.outline and outline, stops_bullets = true}
    end
  end
  return shapes
end

config = {
  game = {
    title = "Teams",
    help = "Hold the hill in the middle: the side with more ships on it scores each second, and so does each kill. " ..
           "Cover stops bullets, the boost doubles your speed, and repair kits lie north and south of the hill.",
    team_names = NAMES,
    panels = {"health", "score", "scores", "kills", "deaths", "abilities", "minimap", "clock", "teams", "feed"},
  },
  world = {width = WIDTH, height = HEIGHT, xp_score = 0, intermission_s = 8},
  ship = {
    body = "fighter", capacity = 16, pvp = true, damage = 12, bullet_life_s = 0.6, respawn_s = 3, join_shield_s = 30,
  },
  bodies = {fighter = {ability1 = "boost"}},
  abilities = {boost = {label = "Boost", cooldown_s = params.boost_s, self_effect = "boost"}},
  effects = {boost = {seconds = 1, speed = 2}},
  ring = {count = 0, compress_button = false},
  asteroids = {count = 0},
  terrain = {
    pieces = 0, floaters = 0, shapes = both_halves(),
    zones = {
      {name = "Blue base", x = BASE_X[1], y = HILL.y, hx = 130, hy = 220, team = 1, spawn = true, visible = true},
      {name = "Red base", x = BASE_X[2], y = HILL.y, hx = 130, hy = 220, team = 2, spawn = true, visible = true},
    },
  },
  actors = {repair = {radius = 14, collectable = true, shape = "square", color = {235, 255, 240}}},
  sounds = {
    shot = {file = "stock:shot", event = "use", ability = "default", volume = 0.2, pitch_variation = 0.08},
    death = {file = "stock:death", event = "death", volume = 0.8},
    respawn = {file = "stock:respawn", event = "respawn", volume = 0.4},
    start = {file = "stock:start", event = "round_start", volume = 0.5},
    finish = {file = "stock:finish", event = "round_over", volume = 0.6},
    hit = {file = "stock:hit", event = "hit", volume = 0.3, pitch_variation = 0.2},
    boost = {file = "stock:boost", event = "use", ability = "boost", volume = 0.5},
    repair = {file = "stock:heal", event = "touch", volume = 0.5},
  },
}

---@class Teams
---@field playing boolean
---@field team_of table<integer, integer> By ship. The world learns of a change only a tick later.
---@field placed? table<integer, boolean> The ships whose side this file chose, and so may change. It outlasts a round.
---@field scores integer[] By team.
---@field holder integer The team that has the hill, or 0.
---@field kills integer
---@field captures integer
state = {playing = false, team_of = {}, scores = {0, 0}, holder = 0, kills = 0, captures = 0}

-- The ability follows its param, which can change at any time.
local boost_s = params.boost_s
local function follow_params()
  if boost_s == params.boost_s then return end
  boost_s = params.boost_s
  cmd.set{key = "abilities.boost.cooldown_s", value = boost_s}
end

---- Sides ----

---@return integer[]
local function team_sizes()
  local sizes = {0, 0}
  for _, team in pairs(state.team_of) do sizes[team] = sizes[team] + 1 end
  return sizes
end

-- Puts a ship on a team, and in its base.
---@param ship Ship
---@param team integer
local function assign(ship, team)
  state.team_of[ship.id] = team
  if ship.body == "" then cmd.set_ship{ship = ship.id, body = "fighter"} end
  if ship.team ~= team then
    state.placed = state.placed or {}
    state.placed[ship.id] = true
    cmd.set_ship{ship = ship.id, team = team}
    if ship.alive then cmd.place_ship{ship = ship.id, x = BASE_X[team], y = HILL.y + math.random(-180, 180)} end
  end
  cmd.announce{ship = ship.id, text = "You are " .. NAMES[team] .. ". Hold the hill!"}
end

function on.join(event)
  local ship, sizes = world.ship(event.ship), team_sizes()
  if not ship or state.team_of[ship.id] then return end
  assign(ship, NAMES[ship.team] and ship.team or sizes[1] <= sizes[2] and 1 or 2)
end

function on.leave(event)
  state.team_of[event.ship] = nil
  if state.placed then state.placed[event.ship] = nil end
end

---- Scoring ----

---@param team integer
---@param points integer
local function score(team, points)
  if not state.playing then return end
  points = math.max(0, math.min(points, params.score_limit - state.scores[team]))
  state.scores[team] = state.scores[team] + points
  cmd.add_score{team = team, amount = points}
end

-- This comes after all of a tick's events, so their order cannot choose the winner. It also sees a lowered limit.
function on.tick()
  local blue, red = state.scores[1], state.scores[2]
  local best, worst = math.max(blue, red), math.min(blue, red)
  if not state.playing or best < params.score_limit then return end
  state.playing = false
  if blue == red then return cmd.end_round{draw = true, text = ("A draw, %d all"):format(best)} end
  local team = blue > red and 1 or 2
  cmd.end_round{team = team, text = ("%s wins, %d to %d"):format(NAMES[team], best, worst)}
end

function on.death(event)
  local team = state.team_of[event.killer]
  if not state.playing or not team or team == state.team_of[event.ship] then return end
  state.kills = state.kills + 1
  cmd.add_score{ship = event.killer, amount = 5}
  score(team, params.kill_points)
end

-- A zone has its team's colour, so the hill is laid again when it changes hands.
---@param team integer
local function give_hill(team)
  state.holder = team
  for _, zone in ipairs(world.zones()) do
    if zone.name == "Hill" then cmd.remove{kind = "zone", id = zone.id} end
  end
  cmd.add_zone{name = "Hill", x = HILL.x, y = HILL.y, radius = HILL.radius, team = team, visible = true}
  local holding = NAMES[team] and NAMES[team] .. " holds the hill" or "Take the hill"
  cmd.show{key = "hill", text = holding .. ". First to " .. params.score_limit}
end

function timer.hill()
  if not state.playing then return end
  follow_params()
  local present = {0, 0}
  for _, ship in ipairs(world.in_zone("Hill", "ship")) do
    if ship.alive and present[ship.team] then
      present[ship.team] = present[ship.team] + 1
      cmd.add_score{ship = ship.id, amount = 1}
    end
  end
  local holder = present[1] > present[2] and 1 or present[2] > present[1] and 2 or 0
  if holder ~= state.holder then
    give_hill(holder)
    if holder ~= 0 then state.captures = state.captures + 1 end
  end
  if holder ~= 0 then score(holder, params.hill_points) end
end

---- Repair kits ----

---@param spot integer
function timer.repair_kit(spot)
  cmd.spawn_actor{type = "repair", x = REPAIR_SPOTS[spot].x, y = REPAIR_SPOTS[spot].y, tag = spot}
end

function on.touch(event)
  local ship = world.ship(event.ship)
  if ship and ship.alive then cmd.set_ship{ship = ship.id, hp = ship.max_hp} end
  if REPAIR_SPOTS[event.tag] then after(params.repair_s, "repair_kit", event.tag) end
end

---- The round ----

-- Ships keep their sides from round to round, but the newest change over if leavers have made those uneven. One that
-- came with a side, as from a ticket, never does.
function on.round_start()
  local placed = state.placed or {}
  state = {playing = true, team_of = {}, placed = placed, scores = {0, 0}, holder = 0, kills = 0, captures = 0}
  local ships, movable = world.ships(), {}
  for _, ship in ipairs(ships) do
    if NAMES[ship.team] and not placed[ship.id] then assign(ship, ship.team) else movable[#movable + 1] = ship end
  end
  for _, ship in ipairs(movable) do
    local sizes = team_sizes()
    local stays = NAMES[ship.team] and sizes[ship.team] < #ships / 2
    assign(ship, stays and ship.team or sizes[1] <= sizes[2] and 1 or 2)
  end
  give_hill(0)
  follow_params()
  every(1, "hill")
  for spot in ipairs(REPAIR_SPOTS) do timer.repair_kit(spot) end
end

function on.round_over()
  state.playing = false
  local lead = state.scores[1] - state.scores[2]
  report{blue_won = lead > 0, margin = math.abs(lead), kills = state.kills, captures = state.captures}
end
