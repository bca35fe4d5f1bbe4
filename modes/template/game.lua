-- Ships collect coins together while hunters close in. E dashes.

config = {
  game = {id = "GAME_ID"}, -- Keeps this game's matches apart from others', whatever its files are called.
  world = {width = 1600, height = 900},
  ring = {count = 0},
  asteroids = {count = 0},
  terrain = {pieces = 0, floaters = 0},
  ship = {body = "runner"},
  bodies = {runner = {ability1 = "dash"}},
  abilities = {dash = {cooldown_s = 2, dash_speed = 900}},
  actors = {
    coin = {collectable = true, color = {255, 210, 60}},
    hunter = {move = "chase", speed = 150, hp = 30, contact_damage = 20, shape = "triangle"},
  },
}

params = {goal = 20, hunter_s = 3}

local function drop_coin()
  cmd.spawn_actor{type = "coin", x = math.random(100, 1500), y = math.random(100, 800)}
end

local function show_coins()
  cmd.show{key = "coins", text = "Coins: " .. state.coins, value = state.coins, max = params.goal}
end

local function finish(won, text)
  state.over = true
  cancel("hunter")
  report{won = won}
  cmd.end_round{text = text}
end

function on.round_start()
  state.coins, state.over = 0, false
  for _ = 1, 3 do drop_coin() end
  show_coins()
  every(params.hunter_s, "hunter")
end

function timer.hunter()
  if world.count("actor", "hunter") < 20 then cmd.spawn_actor{type = "hunter", x = math.random(0, 1600), y = 0} end
end

function on.touch(event)
  if event.type ~= "coin" or state.over then return end
  state.coins = state.coins + 1
  cmd.add_score{ship = event.ship, amount = 1}
  show_coins()
  if state.coins < params.goal then drop_coin() else finish(true, "Every coin is in") end
end
