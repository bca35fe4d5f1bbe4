local rolls = require "rolls"
config = {actors = {grunt = {hp = 20, move = "chase", speed = 90}}}
params = {wave_s = 0.5}

function on.round_start()
  state.rounds = (state.rounds or 0) + 1
  state.rolls = state.rolls or {}
  after(params.wave_s, "wave", {n = 1})
end

function on.join(event)
  state.names = state.names or {}
  state.names[event.ship] = event.name
end

function timer.wave(data)
  state.rolls[data.n % 8 + 1] = rolls.die()
  if data.n <= 8 then cmd.spawn_actor{type = "grunt", x = 100 * rolls.die(), y = 900} end
  cmd.show{key = "wave", text = "Round " .. state.rounds .. ", wave " .. data.n}
  report{wave = data.n}
  after(params.wave_s, "wave", {n = data.n + 1})
end
