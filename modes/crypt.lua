-- Crypt: four heroes find two keys, open two doors and kill the Lich. Their gold, and what it buys, lasts.
--
-- The map places the monsters, the loot, the doors and the shops, and the world wakes the monsters and fights.
-- Whatever one hero finds is the whole party's, so nobody has to race a friend for it.

local HEROES, MONSTERS = 1, 0 -- Teams.
local PIXEL = 3 -- Units to a pixel of the art.
local RANK_MAX, POTION_PRICE = 5, 20

params = {
  lich_hp = 6000,
  soul_s = 5, -- From a hero's death until their soul can be touched.
}

-- Frames of sprites.png, which has 8 in a row.
---@param first integer
---@param last? integer
local function frames(first, last)
  return {file = "crypt/sprites.png", frame_width = 24, frame_height = 24, size = 24 * PIXEL, fps = 6,
          idle = {first, last or first}}
end

---@param row integer
local function walker(row)
  local at = 8 * row - 8
  local sprite = frames(at + 1, at + 2)
  sprite.move, sprite.attack, sprite.fps, sprite.facing = {at + 3, at + 6}, {at + 7, at + 8}, 8, "flip"
  return sprite
end

---@param row integer
local function strike(row)
  return {file = "crypt/strikes.png", frame_width = 32, frame_height = 32, idle = {4 * row - 3, 4 * row}}
end

---@param type table
local function monster(type)
  type.move, type.blocked, type.sight, type.radius = "chase", true, type.sight or 340, type.radius or 18
  return type
end

config = {
  game = {
    id = "crypt", title = "Crypt", music = "theme", panels = {"health", "abilities", "minimap", "feed"},
    help = "Find the silver key and the gold key, open their doors, and kill the Lich. Touch a fallen friend's soul "
      .. "to raise them. Keys, weapons and gold are shared. Your gold lasts, and so does what the merchant sells.",
    team_names = {"Heroes"}, death_message = "You have fallen. A friend can raise you by touching your soul",
  },
  map = {file = "crypt/crypt.tmx", scale = PIXEL},
  world = {view_width = 1280, view_height = 720, time_limit_s = 1200, intermission_s = 8},
  ship = {body = "knight", capacity = 4, radius = 18, turn_rate = 30, auto_respawn = false, join_shield_s = 10},
  debris = {per_death = 0},
  bodies = {
    knight = {move = "walk", hp = 160, max_speed = 215, weapon = "sword", ability1 = "charge", ability2 = "potion"},
    ranger = {move = "walk", hp = 100, max_speed = 235, weapon = "bow", ability1 = "roll", ability2 = "potion"},
    mage = {move = "walk", hp = 90, max_speed = 215, weapon = "staff", ability1 = "frost", ability2 = "potion"},
  },
  abilities = {
    sword = {label = "Sword", cooldown_s = 0.4, reach = 95, arc = 2, damage = 22, knockback = 260, sprite = "slash"},
    axe = {label = "Great axe", cooldown_s = 0.5, reach = 105, arc = 6.3, damage = 32, knockback = 300,
           sprite = "whirl"},
    sunblade = {label = "Sunblade", cooldown_s = 0.33, reach = 125, arc = 2.2, damage = 32, knockback = 260,
                effect = "burning", sprite = "slash"},
    bow = {label = "Bow", cooldown_s = 0.33, shots = 1, damage = 14, bullet_speed = 800, bullet_life_s = 0.65,
           bullet_radius = 10, sprite = "arrow"},
    crossbow = {label = "Crossbow", cooldown_s = 0.42, shots = 1, damage = 25, bullet_speed = 1000, pierce = 2,
                bullet_life_s = 0.55, bullet_radius = 10, knockback = 120, sprite = "arrow"},
    stormbow = {label = "Stormbow", cooldown_s = 0.36, shots = 3, spread = 0.25, damage = 12, bullet_speed = 900,
                bullet_life_s = 0.6, bullet_radius = 10, pierce = 1, bounces = 1, sprite = "arrow"},
    staff = {label = "Staff", cooldown_s = 0.55, shots = 1, damage = 16, bullet_speed = 520, bullet_life_s = 0.9,
             bullet_radius = 12, blast_radius = 50, sprite = "spark"},
    firestaff = {label = "Fire staff", cooldown_s = 0.65, shots = 1, damage = 20, bullet_speed = 520,
                 bullet_life_s = 0.9, bullet_radius = 12, blast_radius = 85, effect = "burning", sprite = "fireball"},
    starstaff = {label = "Star staff", cooldown_s = 0.6, shots = 3, spread = 0.7, damage = 15, bullet_speed = 480,
                 bullet_life_s = 1, bullet_radius = 12, homing = 4, blast_radius = 45, sprite = "spark"},
    charge = {label = "Charge", cooldown_s = 4, dash_speed = 750, dash_s = 0.22, self_effect = "guard"},
    roll = {label = "Roll", cooldown_s = 2, dash_speed = 700, dash_s = 0.18, self_effect = "dodge"},
    frost = {label = "Frost", cooldown_s = 7, reach = 200, arc = 6.3, damage = 15, knockback = 350, effect = "frozen",
             sprite = "frost"},
    potion = {label = "Potion", cooldown_s = 3, ammo = "potions", self_effect = "healing"},
    hack = {cooldown_s = 1, reach = 55, damage = 12, sprite = "slash"},
    smash = {cooldown_s = 1.6, reach = 100, arc = 6.3, damage = 26, knockback = 600, sprite = "whirl"},
    dart = {cooldown_s = 1.7, shots = 1, damage = 12, bullet_speed = 330, bullet_life_s = 1.6, sprite = "dart"},
    hex = {cooldown_s = 2.2, shots = 3, spread = 0.6, damage = 12, bullet_speed = 220, bullet_life_s = 2.2,
           sprite = "curse"},
    doom = {cooldown_s = 1.4, shots = 5, spread = 0.9, damage = 18, bullet_speed = 270, bullet_life_s = 3,
            bullet_radius = 6, sprite = "curse"},
    ring = {shots = 20, spread = 5.97, damage = 18, bullet_speed = 190, bullet_life_s = 4, bullet_radius = 6,
            sprite = "curse"},
  },
  effects = {
    guard = {seconds = 1, shield = true}, dodge = {seconds = 0.4, shield = true},
    healing = {seconds = 1.5, hp_per_s = 45, color = {120, 230, 110}},
    burning = {seconds = 2, hp_per_s = -6, color = {255, 140, 50}},
    frozen = {seconds = 3, speed = 0.35, fire_rate = 0.5},
    rage = {seconds = 1200, speed = 1.4, fire_rate = 1.5, color = {255, 60, 70}},
  },
  actors = {
    bat = monster{hp = 20, speed = 200, agility = 3, contact_damage = 5, radius = 14},
    slime = monster{hp = 90, speed = 75, contact_damage = 10},
    skeleton = monster{hp = 70, speed = 130, weapon = "hack"},
    archer = monster{hp = 45, speed = 110, keep_away = 280, sight = 420, weapon = "dart"},
    cultist = monster{hp = 90, speed = 90, keep_away = 240, sight = 400, weapon = "hex"},
    ogre = monster{hp = 520, speed = 105, radius = 28, weapon = "smash"},
    lich = monster{speed = 70, radius = 40, keep_away = 140, sight = 0, weapon = "doom", health_bar = false},
    pot = {hp = 1, radius = 16}, chest = {hp = 40, radius = 22},
  },
  sprites = {
    knight = walker(1), ranger = walker(2), mage = walker(3),
    skeleton = walker(4), archer = walker(5), cultist = walker(6), ogre = walker(7),
    bat = frames(57, 60), slime = frames(61, 64), coin = frames(65, 68), heart = frames(69, 70), soul = frames(71, 72),
    silver_key = frames(73, 74), gold_key = frames(75, 76), chest = frames(77), pot = frames(78),
    axe = frames(81), sunblade = frames(82), crossbow = frames(83), stormbow = frames(84), firestaff = frames(85),
    starstaff = frames(86), arrow = frames(89), dart = frames(90), spark = frames(91, 92), fireball = frames(93, 94),
    curse = frames(95, 96), slash = strike(1), whirl = strike(2), frost = strike(3),
    lich = {file = "crypt/lich.png", frame_width = 40, size = 160, fps = 6, facing = "flip", idle = {1, 4},
            attack = {5, 6}},
  },
  sounds = {
    theme = {file = "crypt/theme.ogg", volume = 0.3}, door = {file = "crypt/door.wav"},
    roar = {file = "crypt/roar.wav"}, found = {file = "stock:level_up", volume = 0.5},
    bought = {file = "stock:chime"}, fall = {file = "stock:death", event = "death", volume = 0.6},
    hit = {file = "stock:hit", event = "hit", volume = 0.25, pitch_variation = 0.2},
    bones = {file = "crypt/bones.wav", event = "actor_died", volume = 0.5, pitch_variation = 0.25},
    coin = {file = "stock:pickup", event = "touch", type = "coin", volume = 0.4},
    heart = {file = "stock:heal", event = "touch", type = "heart"}, rise = {file = "stock:respawn", event = "respawn"},
  },
  emitters = {dust = {event = "actor_died", count = 14, color = {235, 226, 198}, size_min = 2, size_max = 4}},
}

-- Each class's weapons go from worst to best, and all but the first lie in the map.
local CLASSES = {
  {body = "knight", text = "Knight: tough, with a sword", weapons = {"sword", "axe", "sunblade"}, sound = "swing"},
  {body = "ranger", text = "Ranger: quick, with a bow", weapons = {"bow", "crossbow", "stormbow"}, sound = "twang"},
  {body = "mage", text = "Mage: blasts and freezes", weapons = {"staff", "firestaff", "starstaff"}, sound = "spell"},
}

-- Each step is at the map's object of that `class`, and of that `name` if it has one.
local QUEST = {
  {class = "silver_key", text = "Find the silver key, in the tombs to the west"},
  {class = "door", name = "silver", text = "Open the silver door, in the cistern to the east"},
  {class = "gold_key", text = "Find the gold key, in the library"},
  {class = "door", name = "gold", text = "Open the gold door, in the great hall"},
  {class = "throne", text = "Go north, and face the Lich"},
}

local COINS = {bat = 0, slime = 1, skeleton = 1, archer = 1, cultist = 2, ogre = 6, pot = 1, chest = 8}
local PARTY_DAMAGE = {2.5, 1.6, 1.2, 1} -- By its size: a small party hits harder.

for _, name in ipairs{"coin", "heart", "soul", "silver_key", "gold_key"} do
  config.actors[name] = {collectable = true, blocked = true, radius = 26}
end
for _, class in ipairs(CLASSES) do
  for rank, name in ipairs(class.weapons) do
    config.sounds[name] = {file = "crypt/" .. class.sound .. ".wav", event = "use", ability = name, volume = 0.3,
                           pitch_variation = 0.1}
    if rank > 1 then config.actors[name] = {collectable = true, radius = 30} end
  end
end
for name, type in pairs(config.actors) do type.sprite = name end
for name, body in pairs(config.bodies) do body.sprite = name end
config.sprites.ogre.size, config.sprites.bat.facing, config.sprites.slime.facing = 96, "flip", "flip"

---@class Hero
---@field saved {gold: integer, might: integer, vigour: integer, class: integer} What lasts.
---@field shopping? boolean Whether the merchant waits for their answer.

---@class Crypt
---@field heroes table<integer, Hero> By ship.
---@field step integer In QUEST, and one beyond it once the Lich has risen.
---@field found table<string, boolean> The party's weapons.
---@field spells integer How many the Lich has cast.
state = {heroes = {}, step = 1, found = {}, spells = 0}

---@alias Place {x: number, y: number}

---@param a Place
---@param b Place
local function distance(a, b)
  return math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y))
end

---@param class string
---@param name? string
local function objects(class, name)
  local found = {}
  for _, object in ipairs(world.objects(class)) do
    if not name or object.name == name then found[#found + 1] = object end
  end
  return found
end

---- Heroes ----

local function equip_party()
  local ships = world.ships()
  for _, ship in ipairs(ships) do
    local saved = state.heroes[ship.id].saved
    local class = CLASSES[saved.class]
    local weapon = class.weapons[1]
    for _, name in ipairs(class.weapons) do weapon = state.found[name] and name or weapon end
    cmd.set_ship{ship = ship.id, team = HEROES, body = class.body, weapon = weapon,
                 damage = PARTY_DAMAGE[math.min(#ships, 4)] * (1 + 0.1 * saved.might),
                 max_hp = config.bodies[class.body].hp + 15 * saved.vigour}
  end
end

---@param id integer
---@param amount integer
local function pay(id, amount)
  local saved = state.heroes[id].saved
  saved.gold = saved.gold + amount
  cmd.save{ship = id, data = saved}
  cmd.show{ship = id, key = "gold", text = saved.gold .. " gold"}
end

-- Their present class comes first, so they keep it if they do not answer.
---@param id integer
local function welcome(id)
  local hero, choices = state.heroes[id], {}
  for i = 1, #CLASSES do choices[i] = CLASSES[(hero.saved.class + i - 2) % #CLASSES + 1].text end
  hero.shopping = nil
  pay(id, 0)
  cmd.heal{ship = id, amount = 1000}
  cmd.give_ammo{ship = id, ammo = "potions", amount = 2}
  cmd.ask{ship = id, key = "class", text = "Choose your hero", choices = choices, seconds = 12}
end

function on.join(event)
  local saved = event.saved
  state.heroes[event.ship] = {saved = {gold = saved.gold or 0, might = saved.might or 0, vigour = saved.vigour or 0,
                                       class = saved.class or (event.ship - 1) % #CLASSES + 1}}
  equip_party()
  welcome(event.ship)
  for _, friend in ipairs(world.ships()) do
    if friend.alive and friend.id ~= event.ship and distance(friend, event) > 500 then
      return cmd.place_ship{ship = event.ship, x = friend.x, y = friend.y}
    end
  end
end

function on.leave(event)
  state.heroes[event.ship] = nil
  equip_party()
end

function on.death(event)
  after(params.soul_s, "soul", {type = "soul", x = event.x, y = event.y, tag = event.ship})
end

function timer.soul(soul)
  local ship = world.ship(soul.tag)
  if not ship then return end
  cmd.spawn_actor(soul)
  cmd.announce{text = "Touch the soul of " .. ship.name .. " to raise them"}
end

---- The shop ----

---@param hero Hero
---@return {text: string, price: integer, stat?: string}[]
local function wares(hero)
  local list = {{text = "Nothing, thank you", price = 0}, {text = "A potion", price = POTION_PRICE}}
  for stat, text in pairs{might = "+10% damage for good", vigour = "+15 health for good"} do
    local rank = hero.saved[stat]
    if rank < RANK_MAX then list[#list + 1] = {text = text, price = 60 * (rank + 1), stat = stat} end
  end
  return list
end

---@param id integer
local function offer(id)
  local hero, choices = state.heroes[id], {}
  if not hero or hero.shopping then return end
  hero.shopping = true
  for i, ware in ipairs(wares(hero)) do
    choices[i] = ware.price > 0 and ("%s: %d gold"):format(ware.text, ware.price) or ware.text
  end
  cmd.ask{ship = id, key = "shop", text = ("You have %d gold"):format(hero.saved.gold), choices = choices, seconds = 10}
end

function on.choice(event)
  local id, hero = event.ship, state.heroes[event.ship]
  if not hero then return end
  if event.key == "class" then
    hero.saved.class = (hero.saved.class + event.choice - 2) % #CLASSES + 1
    pay(id, 0)
    return equip_party()
  end
  hero.shopping = nil
  local ware = wares(hero)[event.choice]
  if ware.price == 0 then return end
  if ware.price > hero.saved.gold then return cmd.announce{ship = id, text = "You cannot afford that yet"} end
  if ware.stat then
    hero.saved[ware.stat] = hero.saved[ware.stat] + 1
    equip_party()
    cmd.heal{ship = id, amount = 15}
  else
    cmd.give_ammo{ship = id, ammo = "potions", amount = 1}
  end
  pay(id, -ware.price)
  cmd.sound{ship = id, sound = "bought"}
  offer(id)
end

---- The quest ----

---@param text string
---@param sound string
local function advance(text, sound)
  state.step = state.step + 1
  cmd.announce{text = text}
  cmd.sound{sound = sound}
  if QUEST[state.step] then cmd.show{key = "goal", text = QUEST[state.step].text} end
end

---@param name string
---@param type string
local function raise_dead(name, type)
  for _, grave in ipairs(objects("grave", name)) do
    cmd.spawn_actor{type = type, x = grave.x, y = grave.y, team = MONSTERS}
  end
end

function on.touch(event)
  local metal, weapon = event.type:match("^(%a+)_key$"), config.abilities[event.type]
  if event.type == "coin" then
    for id in pairs(state.heroes) do pay(id, 1) end
  elseif event.type == "heart" then
    cmd.heal{ship = event.ship, amount = 40}
  elseif event.type == "soul" then
    local ship = world.ship(event.tag)
    if not ship or ship.alive then return end
    cmd.respawn{ship = ship.id, x = event.x, y = event.y}
    cmd.set_ship{ship = ship.id, hp = ship.max_hp / 2}
  elseif metal then
    advance("You have the " .. metal .. " key, and the dead rise!", "found")
    raise_dead(metal, "skeleton")
  elseif weapon then
    state.found[event.type] = true
    equip_party()
    cmd.announce{text = "The party has found the " .. weapon.label}
    cmd.sound{sound = "found"}
  end
end

function on.enter(event)
  if event.name == "shop" then return offer(event.ship) end
  if event.name ~= "throne" or state.step ~= #QUEST then return end
  local throne = objects("throne")[1]
  advance("The Lich rises!", "roar")
  cmd.spawn_actor{type = "lich", x = throne.x, y = throne.y, hp = params.lich_hp}
  every(3, "spell")
end

function timer.spell()
  local lich = world.actors("lich")[1]
  if not lich then return end
  state.spells = state.spells + 1
  if state.spells % 4 == 0 then
    raise_dead("throne", state.spells % 8 == 0 and "bat" or "skeleton")
  else
    cmd.use{actor = lich.id, ability = "ring", angle = state.spells % 6}
  end
  if lich.hp < lich.max_hp / 2 and not world.effects(lich.id, "actor").rage then
    cmd.add_effect{actor = lich.id, effect = "rage"}
    cmd.announce{text = "The Lich is enraged!"}
    cmd.sound{sound = "roar"}
  end
end

function on.actor_died(event)
  if event.type == "lich" then
    for id in pairs(state.heroes) do pay(id, 100) end
    for _, actor in ipairs(world.actors()) do cmd.remove{kind = "actor", id = actor.id} end
    cmd.show{key = "goal"}
    return cmd.end_round{team = HEROES, text = "The Lich is dead, and each hero takes 100 gold"}
  end
  local function drop(type)
    cmd.spawn_actor{type = type, x = event.x, y = event.y, vx = math.random(-300, 300), vy = math.random(-300, 300)}
  end
  for _ = 1, COINS[event.type] or 0 do drop("coin") end
  if math.random(event.type == "pot" and 3 or 12) == 1 then drop("heart") end
end

function timer.beat()
  local ships, step, alive = world.ships(), QUEST[state.step], false
  local door = step and step.class == "door" and objects("door", step.name)[1]
  for _, ship in ipairs(ships) do
    alive = alive or ship.alive
    if door and ship.alive and distance(ship, door) < 130 then
      cmd.set_object{id = door.id, solid = false}
      return advance("The " .. door.name .. " door opens", "door")
    end
  end
  local lich = world.actors("lich")[1]
  if lich then cmd.show{key = "goal", text = "The Lich", value = lich.hp, max = lich.max_hp} end
  if #ships > 0 and not alive then cmd.end_round{text = "The crypt has claimed you all, but your gold is safe"} end
end

function on.round_start()
  state.step, state.found, state.spells = 1, {}, 0
  equip_party()
  for _, ship in ipairs(world.ships()) do welcome(ship.id) end
  cmd.show{key = "goal", text = QUEST[1].text}
  every(0.25, "beat")
end

function on.round_over(event)
  cancel("beat")
  report{won = event.team == HEROES, step = state.step}
end

---- Bots ----

-- A bot raises its friends, fights what it can see, gathers loot and then leads the way, but never far from a player.
function bot.think(ship, question)
  if question then return {choose = question.key == "shop" and 2 or 1} end
  local foe, loot, foe_distance, loot_distance = nil, nil, 400, 300
  for _, actor in ipairs(world.in_circle(ship.x, ship.y, 600, "actor")) do
    local type, far = config.actors[actor.type], distance(ship, actor)
    if actor.type == "soul" then return {go = actor} end
    if far < 400 and not world.raycast(ship.x, ship.y, actor.x, actor.y) then
      if type.move and far < foe_distance then foe, foe_distance = actor, far end
      local wanted = type.collectable and (actor.type ~= "heart" or ship.hp < ship.max_hp - 40)
      if wanted and far < loot_distance then loot, loot_distance = actor, far end
    end
  end
  if foe then return {attack = foe} end
  local step, player = QUEST[state.step] or QUEST[#QUEST], nil
  for _, friend in ipairs(world.ships()) do
    if not friend.alive then return {go = friend} end
    if not friend.bot and (not player or distance(ship, friend) < distance(ship, player)) then player = friend end
  end
  local lead = player and distance(ship, player) or 0
  if lead > 330 then return {go = player} end
  if loot or lead > 230 then return {go = loot or false} end
  local goal = objects(step.class, step.name)[1]
  return {go = {x = goal.x, y = goal.y + (step.name and 80 or 0)}}
end
