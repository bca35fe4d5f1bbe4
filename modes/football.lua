-- Football: Blue and Red bump and kick a ball on one screen. The side with more goals at full time wins.
-- The pitch, its goals and its walls are in football/stadium.tmx.

local NAMES = {"Blue", "Red"} -- Of teams 1 and 2, as clients colour them.
local FORWARD = {1, -1} -- The way that each attacks, along x.
local DIRECTIONS = {"You are Blue. Attack →", "← Attack. You are Red"}
local LOOKS = 3 -- Rows in a team's sheet of players.
local KICK_REACH, BALL_RADIUS = 34, 11
-- Where a side lines up, as shares of the pitch: how far behind the centre spot, and how far to one side.
local FORMATION = {{0.13, 0}, {0.42, 0}, {0.22, -0.25}, {0.22, 0.25}, {0.32, -0.12}}

params = {
  kick_off_s = 2, -- How long the players stand before the whistle.
  head_start_s = 0.7, -- The side that does not kick off stands for this much longer.
  celebration_s = 2.5, -- From a goal until they line up again.
  bot_skill = 0.6, -- From 0 to 1: how readily bots kick and sprint.
}

local sprites = {
  ball = {file = "football/ball.png", frame_width = 12, move = {1, 6}, size = 24},
  kick = {file = "football/kick.png", frame_width = 24},
  seats = {file = "football/seats.png"},
}
for _, name in ipairs(NAMES) do
  for look = 1, LOOKS do
    local row = (look - 1) * 8
    sprites[name:lower() .. look] = {
      file = "football/" .. name:lower() .. ".png", frame_width = 20, frame_height = 24, size = 40, anchor_y = 0.68,
      idle = {row + 1, row + 2}, move = {row + 3, row + 6}, attack = {row + 7, row + 8},
    }
  end
end

config = {
  game = {
    id = "football", title = "Football", team_names = NAMES, panels = {"teams", "clock", "score", "abilities"},
    background = "seats",
    help = "Kick the ball into the other side's goal. Blue attacks to the right, and Red to the left. " ..
      "Run into the ball to dribble, and kick it where you aim. Sprint to reach it first, or to barge " ..
      "somebody off it. The side with more goals at full time wins.",
  },
  map = {file = "football/stadium.tmx", scale = 2},
  world = {view_width = 1024, view_height = 680, time_limit_s = 150, intermission_s = 7, blips = "all"},
  ship = {body = "player", capacity = 2 * #FORMATION, join_shield_s = 0},
  bodies = {
    player = {move = "walk", radius = 14, max_speed = 185, turn_rate = 60, solid = true, mass = 4, weapon = "kick",
              ability1 = "sprint"},
  },
  abilities = {
    kick = {label = "Kick", cooldown_s = 0.25, reach = KICK_REACH, arc = 3.6, knockback = 560, sprite = "kick"},
    sprint = {label = "Sprint", cooldown_s = 3, self_effect = "sprint"},
  },
  effects = {sprint = {seconds = 0.8, speed = 1.7, color = {255, 225, 80}}, waiting = {speed = 0}},
  actors = {
    ball = {move = "roll", radius = BALL_RADIUS, drag = 0.982, restitution = 0.55, blocked = true, sprite = "ball"},
  },
  emitters = {
    hit = {count = 5, color = {190, 235, 140}},
    confetti1 = {count = 90, color = {110, 180, 255}, size_min = 2, size_max = 4, speed_max = 380, life_max_s = 1.6},
    confetti2 = {count = 90, color = {255, 110, 90}, size_min = 2, size_max = 4, speed_max = 380, life_max_s = 1.6},
  },
  sprites = sprites,
  sounds = {
    kick = {file = "football/kick.wav", event = "hit", volume = 0.8, pitch_variation = 0.1},
    bump = {file = "stock:bounce", event = "bump", volume = 0.25, pitch_variation = 0.2},
    sprint = {file = "stock:boost", event = "use", ability = "sprint", volume = 0.2},
    whistle = {file = "football/whistle.wav", volume = 0.3},
    full_time = {file = "football/full_time.wav", event = "round_over", volume = 0.3},
    goal = {file = "football/goal.wav", volume = 0.8},
  },
}

---@class Football
---@field phase "kick_off"|"play"|"goal"|"over"
---@field kicks_off integer The team that has the next kick-off.
---@field goals integer[] By team.
---@field team_of table<integer, integer> By ship. The world learns of a change only a tick later.
---@field touched table<integer, integer> By team, its last player to touch the ball since the kick-off.
state = {phase = "kick_off", kicks_off = 1, goals = {0, 0}, team_of = {}, touched = {}}

---@return {x: number, y: number, width: number, height: number}
local function the_pitch()
  cache.pitch = cache.pitch or world.objects("pitch")[1]
  return cache.pitch
end

---- Sides ----

---@return integer[]
local function team_sizes()
  local sizes = {0, 0}
  for _, team in pairs(state.team_of) do sizes[team] = sizes[team] + 1 end
  return sizes
end

---@param id integer
---@param team integer
local function assign(id, team)
  state.team_of[id] = team
  cmd.set_ship{ship = id, team = team, sprite = NAMES[team]:lower() .. (id // 2 % LOOKS + 1)}
end

-- Players keep their sides, but bots change over when leavers have made those uneven.
local function even_out()
  for _, ship in ipairs(world.ships()) do
    local team, sizes = state.team_of[ship.id], team_sizes()
    if ship.bot and team and sizes[team] > sizes[3 - team] + 1 then assign(ship.id, 3 - team) end
  end
end

---@param id integer
---@param place integer In the formation.
local function line_up(id, place)
  local pitch, team = the_pitch(), state.team_of[id]
  local spot = FORMATION[(place - 1) % #FORMATION + 1]
  local behind = place == 1 and team == state.kicks_off and 60 or spot[1] * pitch.width
  cmd.place_ship{ship = id, x = pitch.x - FORWARD[team] * behind, y = pitch.y + FORWARD[team] * spot[2] * pitch.height}
  local wait_s = params.kick_off_s + (team == state.kicks_off and 0 or params.head_start_s)
  if state.phase == "kick_off" then cmd.add_effect{ship = id, effect = "waiting", seconds = wait_s} end
  cmd.show{key = "side", ship = id, text = DIRECTIONS[team], seconds = 6}
end

-- One who brings no side, as from a ticket, helps the smaller one, or else the one that is losing.
function on.join(event)
  local ship, sizes = world.ship(event.ship), team_sizes()
  if not ship then return end
  local blue_is_weaker = sizes[1] < sizes[2] or sizes[1] == sizes[2] and state.goals[1] <= state.goals[2]
  local team = NAMES[ship.team] and ship.team or blue_is_weaker and 1 or 2
  assign(ship.id, team)
  line_up(ship.id, sizes[team] + 1)
end

function on.leave(event)
  state.team_of[event.ship] = nil
end

---- The match ----

function timer.kick_off()
  if state.phase == "over" then return end
  state.phase, state.touched = "kick_off", {}
  local pitch, places = the_pitch(), {0, 0}
  for _, ball in ipairs(world.actors("ball")) do cmd.remove{kind = "actor", id = ball.id} end
  cmd.spawn_actor{type = "ball", x = pitch.x, y = pitch.y}
  even_out()
  for _, bots in ipairs{false, true} do -- People first, so that one of them takes the kick-off.
    for _, ship in ipairs(world.ships()) do
      local team = state.team_of[ship.id]
      if team and ship.bot == bots then
        places[team] = places[team] + 1
        line_up(ship.id, places[team])
      end
    end
  end
  after(params.kick_off_s, "whistle")
end

function timer.whistle()
  if state.phase ~= "kick_off" then return end
  state.phase = "play"
  for id, team in pairs(state.team_of) do
    if team == state.kicks_off then cmd.remove_effect{ship = id, effect = "waiting"} end
  end
  cmd.sound{sound = "whistle"}
end

function on.round_start(event)
  local pitch = the_pitch()
  state.phase, state.goals, state.kicks_off = "kick_off", {0, 0}, 2 - event.round % 2
  cmd.set_camera{x = pitch.x, y = pitch.y}
  timer.kick_off()
end

-- A shot that goes in off a defender still belongs to the attacker, so each side's last touch is kept.
local function note_touch()
  local ball = world.actors("ball")[1]
  local team = ball and state.team_of[ball.last_ship]
  if team then state.touched[team] = ball.last_ship end
end
on.hit, on.bump = note_touch, note_touch

function on.enter(event)
  if event.name ~= "goal" or event.actor == 0 or state.phase ~= "play" then return end
  local team = event.x > the_pitch().x and 1 or 2
  local scorer = state.touched[team] and world.ship(state.touched[team])
  state.phase, state.kicks_off = "goal", 3 - team
  state.goals[team] = state.goals[team] + 1
  cmd.add_score{team = team, amount = 1}
  if scorer then cmd.add_score{ship = scorer.id, amount = 1} end
  cmd.announce{text = scorer and ("GOAL! %s scores for %s"):format(scorer.name, NAMES[team]) or "An own goal!"}
  cmd.set_actor{id = event.actor, vx = FORWARD[team] * 30, vy = 0} -- The net holds it.
  cmd.emit{emitter = "confetti" .. team, x = event.x, y = event.y}
  cmd.sound{sound = "goal"}
  after(params.celebration_s, "kick_off")
end

-- This comes after a tick's events, so a goal in the last one counts.
function on.tick()
  local status = world.status()
  if status.phase ~= "playing" or status.phase_end_tick == 0 or status.tick < status.phase_end_tick then return end
  local blue, red = state.goals[1], state.goals[2]
  if blue == red then return cmd.end_round{draw = true, text = ("A draw, %d all"):format(blue)} end
  local team = blue > red and 1 or 2
  cmd.end_round{team = team, text = ("%s wins, %d to %d"):format(NAMES[team], state.goals[team], state.goals[3 - team])}
end

function on.round_over()
  state.phase = "over"
  report{blue_goals = state.goals[1], red_goals = state.goals[2]}
end

---- Bots ----

---@alias Place {x: number, y: number}

---@param a Place
---@param b Place
---@return number
local function distance(a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  return math.sqrt(dx * dx + dy * dy)
end

-- The place that far from `from` in the direction of `to`.
---@param from Place
---@param to Place
---@param length number
---@return Place
local function towards(from, to, length)
  local share = length / math.max(distance(from, to), 1)
  return {x = from.x + (to.x - from.x) * share, y = from.y + (to.y - from.y) * share}
end

---@param ships Ship[]
---@param place Place
---@return integer? id That ship is taken out of the list.
local function take_nearest(ships, place)
  local best = 1
  for i = 2, #ships do
    if distance(ships[i], place) < distance(ships[best], place) then best = i end
  end
  return ships[best] and table.remove(ships, best).id
end

-- The nearest of a side goes for the ball, the deepest keeps goal, and the others run ahead for a pass.
function bot.think(ship)
  local ball, forward = world.actors("ball")[1], FORWARD[ship.team]
  if not ball or not forward or state.phase ~= "play" then return {go = false, attack = false, press = false} end
  local pitch, mates = the_pitch(), {}
  local home = {x = pitch.x - forward * pitch.width / 2, y = pitch.y}
  local target = {x = pitch.x + forward * pitch.width / 2, y = pitch.y + math.random(-110, 110)}
  for _, other in ipairs(world.ships()) do
    if other.team == ship.team then mates[#mates + 1] = other end
  end
  local ahead = {x = ball.x + ball.vx * 0.25, y = ball.y + ball.vy * 0.25}
  local chaser, keeper = take_nearest(mates, ahead), take_nearest(mates, home)

  local gap, go = distance(ship, ball), ahead
  local behind = distance(ship, target) > distance(ball, target) + gap / 4
  if ship.id == chaser then
    if not behind then go = towards(ahead, target, -KICK_REACH) end
  elseif ship.id == keeper then
    go = towards(home, ball, 30 + distance(home, ball) / 6)
  else
    local other = mates[mates[1].id == ship.id and 2 or 1] or ball -- It takes the wing away from this.
    local wing = (ship.y < other.y and -1 or 1) * pitch.height / 3
    go = towards({x = target.x, y = pitch.y}, {x = ball.x, y = pitch.y + wing}, 90 + distance(ball, target) * 0.4)
  end

  local runner = mates[1]
  if runner and runner.id ~= ship.id and distance(ball, target) > 400 and (runner.x - ball.x) * forward > 80 then
    target = runner
  end
  local kicks = behind and gap < KICK_REACH + BALL_RADIUS + 10 and math.random() < params.bot_skill
  local sprints = ship.id == chaser and gap > 150 and math.random() < params.bot_skill / 4
  return {go = go, aim = target, attack = false, press = kicks and "fire" or sprints and 1}
end
