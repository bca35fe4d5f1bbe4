-- Every kind of body and ability, for the tests of both clients. Nothing happens in it unless a test asks.
config = {
  ship = {body = "knight"},
  ring = {count = 0},
  asteroids = {count = 0},
  terrain = {pieces = 0, floaters = 0},
  bodies = {
    knight = {move = "walk", radius = 18, max_speed = 170, solid = true, weapon = "sword", ability1 = "dash"},
    gunner = {move = "walk", radius = 18, max_speed = 170, weapon = "shotgun",
              ability1 = "dash", ability2 = "rocket", ability3 = "ward", ability4 = "haste"},
    kart = {move = "drive", radius = 20, max_speed = 500, thrust = 600, solid = true, weapon = "", ability3 = "haste"},
  },
  abilities = {
    sword = {label = "Sword", cooldown_s = 0.4, reach = 70, arc = 2, damage = 5, knockback = 200, effect = "poison"},
    dash = {label = "Dash", cooldown_s = 30, dash_speed = 700, color = {120, 200, 255}},
    shotgun = {label = "Shotgun", cooldown_s = 0.8, shots = 6, spread = 0.4, magazine = 2, reload_s = 30, ammo = "shells",
               color = {255, 170, 60}},
    rocket = {label = "Rocket", cooldown_s = 2, shots = 1, bullet_speed = 400, bullet_radius = 6, color = {255, 90, 200}},
    ward = {label = "<b>%s%n", cooldown_s = 30, self_effect = "ward", color = {190, 150, 255}},
    haste = {label = "Haste", cooldown_s = 30, self_effect = "haste", color = {255, 220, 60}},
  },
  effects = {
    poison = {seconds = 3, hp_per_s = -1, color = {130, 230, 60}},
    ward = {seconds = 60, shield = true, color = {190, 150, 255}},
    haste = {seconds = 60, speed = 1.5, color = {255, 220, 60}},
  },
  actors = {
    ball = {move = "roll", radius = 14, blocked = true, color = {245, 245, 245}},
    goblin = {move = "chase", radius = 16, speed = 70, hp = 100, blocked = true},
  },
}
