-- Crypt: four heroes find two keys, open two doors and kill the Lich. Their gold, and what it buys, lasts.
-- The map places the monsters, the loot, the doors and the shops, and the world wakes the monsters and fights.
-- Whatever one hero finds is the whole party's, so nobody has to race a friend for it.

params = {lich_hp = 7000, soul_s = 7} -- A soul appears that long after its hero's death.

---@type fun(first: integer, last: integer): table
local function frames(first, last)
  return {file = "crypt/sprites.png", frame_width = 24, frame_height = 24, size = 72, fps = 6, idle = {first, last}}
end

---@param at integer The first frame of its row.
local function walker(at)
  local sprite = frames(at, at + 1)
  sprite.move, sprite.attack, sprite.fps, sprite.facing = {at + 2, at + 5}, {at + 6, at + 7}, 8, "flip"
  return sprite
end

---@type fun(speed: number, ability: table): table
local function shot(speed, ability)
  ability.shots, ability.bullet_radius = ability.shots or 1, 4
  ability.bullet_speed, ability.bullet_life_s = speed, ability.bullet_life_s or (520 / speed)
  return ability
end

---@param type table
local function monster(type)
  type.move, type.blocked, type.sight, type.radius = "chase", true, type.sight or 420, type.radius or 18
  return type
end

config = {
  game = {
    id = "crypt", title = "Crypt", music = "theme", panels = {"health", "abilities", "minimap", "feed"},
    help = "Find the silver key and the gold key, open their doors, and kill the Lich. Touch a fallen friend's soul "
      .. "to raise them. Keys, weapons and gold are shared. Your gold lasts, and so does what the merchant sells.",
    death_message = "You have fallen", team_names = {"Heroes"},
  },
  map = {file = "crypt/crypt.tmx", scale = 3}, debris = {per_death = 0},
  world = {view_width = 1280, view_height = 720, intermission_s = 8},
  ship = {body = "knight", capacity = 4, radius = 18, turn_rate = 30, auto_respawn = false, join_shield_s = 10},
  emitters = {dust = {event = "actor_died", count = 14, color = {235, 226, 198}, size_min = 2, size_max = 4}},
  bodies = {
    knight = {move = "walk", hp = 160, max_speed = 215, weapon = "sword", ability1 = "charge", ability2 = "potion"},
    ranger = {move = "walk", hp = 100, max_speed = 235, weapon = "bow", ability1 = "roll", ability2 = "potion"},
    mage = {move = "walk", hp = 90, max_speed = 215, weapon = "staff", ability1 = "frost", ability2 = "potion"},
  },
  abilities = {
    sword = {label = "Sword", cooldown_s = 0.4, reach = 95, arc = 2, damage = 22, knockback = 260, sprite = "slash"},
    axe = {label = "Axe", cooldown_s = 0.5, reach = 105, arc = 6.3, damage = 30, knockback = 300, sprite = "whirl"},
    sunblade = {label = "Sunblade", cooldown_s = 0.33, reach = 125, damage = 32, effect = "burning", sprite = "slash"},
    bow = shot(800, {label = "Bow", cooldown_s = 0.33, damage = 14, sprite = "arrow"}),
    crossbow = shot(1000, {label = "Crossbow", cooldown_s = 0.42, damage = 25, pierce = 2, sprite = "arrow"}),
    stormbow = shot(900, {label = "Stormbow", cooldown_s = 0.36, shots = 3, spread = 0.25, damage = 12, pierce = 1,
                          bounces = 1, sprite = "arrow"}),
    staff = shot(520, {label = "Staff", cooldown_s = 0.55, damage = 16, blast_radius = 50, sprite = "spark"}),
    firestaff = shot(520, {label = "Fire rod", cooldown_s = 0.65, damage = 20, blast_radius = 85, effect = "burning",
                           sprite = "fireball"}),
    starstaff = shot(480, {label = "Star rod", cooldown_s = 0.6, shots = 3, spread = 0.7, damage = 15, homing = 4,
                           blast_radius = 45, sprite = "spark"}),
    charge = {label = "Charge", cooldown_s = 4, dash_speed = 750, dash_s = 0.22, self_effect = "guard"},
    roll = {label = "Roll", cooldown_s = 2, dash_speed = 700, dash_s = 0.18, self_effect = "dodge"},
    frost = {label = "Frost", cooldown_s = 7, reach = 200, arc = 6.3, damage = 15, effect = "frozen", sprite = "frost"},
    potion = {label = "Potion", cooldown_s = 3, ammo = "potions", self_effect = "healing"},
    hack = {cooldown_s = 0.9, reach = 58, damage = 15, sprite = "slash"},
    smash = {cooldown_s = 1.5, reach = 105, arc = 6.3, damage = 30, knockback = 600, sprite = "whirl"},
    dart = shot(360, {cooldown_s = 1.5, damage = 14, sprite = "dart"}),
    hex = shot(240, {cooldown_s = 2, shots = 3, spread = 0.6, damage = 14, sprite = "curse"}),
    doom = shot(310, {cooldown_s = 1.3, shots = 5, spread = 0.9, damage = 26, bullet_life_s = 3, sprite = "curse"}),
    ring = shot(190, {shots = 24, spread = 6.02, damage = 26, bullet_life_s = 4, sprite = "curse"}),
  },
  effects = {
    guard = {seconds = 1, shield = true}, dodge = {seconds = 0.4, shield = true}, frozen = {seconds = 3, speed = 0.3},
    healing = {seconds = 1.5, hp_per_s = 45, color = {120, 230, 110}},
    burning = {seconds = 2, hp_per_s = -6, color = {255, 140, 50}},
    rage = {seconds = 3600, speed = 1.4, fire_rate = 1.5, color = {255, 60, 70}},
  },
  actors = {
    bat = monster{hp = 28, speed = 200, agility = 3, contact_damage = 5, radius = 14},
    slime = monster{hp = 130, speed = 85, contact_damage = 10},
    skeleton = monster{hp = 95, speed = 150, weapon = "hack"},
    risen = monster{hp = 70, speed = 150, weapon = "hack", sight = 0, sprite = "skeleton"},
    archer = monster{hp = 65, speed = 110, keep_away = 280, weapon = "dart"},
    cultist = monster{hp = 120, speed = 90, keep_away = 240, weapon = "hex"},
    ogre = monster{hp = 750, speed = 125, radius = 28, weapon = "smash"},
    lich = monster{speed = 90, radius = 40, keep_away = 140, sight = 0, weapon = "doom", health_bar = false},
    pot = {hp = 1, radius = 16}, chest = {hp = 40, radius = 22},
  },
  sprites = {
    knight = walker(1), ranger = walker(9), mage = walker(17), skeleton = walker(25), archer = walker(33),
    cultist = walker(41), ogre = walker(49), bat = frames(57, 60), slime = frames(61, 64), coin = frames(65, 68),
    heart = frames(69, 70), soul = frames(71, 72), silver_key = frames(73, 74), gold_key = frames(75, 76),
    chest = frames(77, 77), pot = frames(78, 78), arrow = frames(89, 89), dart = frames(90, 90),
    spark = frames(91, 92), fireball = frames(93, 94), curse = frames(95, 96),
    slash = {file = "crypt/slash.png", frame_width = 32}, whirl = {file = "crypt/whirl.png", frame_width = 72},
    frost = {file = "crypt/frost.png", frame_width = 128},
    lich = {file = "crypt/lich.png", frame_width = 40, size = 160, fps = 6, idle = {1, 4}, attack = {5, 6}},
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
  {class = "throne", text = "The Lich"},
}

local LOOT = {bat = 1, slime = 1, skeleton = 1, archer = 1, cultist = 2, ogre = 6, pot = 1, chest = 8}
local PARTY_DAMAGE = {2.5, 1.6, 1.2, 1} -- By its size: a small party hits harder.

for _, name in ipairs{"coin", "heart", "soul", "silver_key", "gold_key"} do
  config.actors[name] = {collectable = true, blocked = true, radius = 26}
end
for i, name in ipairs{"axe", "sunblade", "crossbow", "stormbow", "firestaff", "starstaff"} do
  config.actors[name], config.sprites[name] = {collectable = true, radius = 30}, frames(80 + i, 80 + i)
end
for _, class in ipairs(CLASSES) do
  for _, name in ipairs(class.weapons) do
    if config.abilities[name].shots then config.abilities[name].bullet_radius = 12 end -- Heroes' shots are forgiving.
    config.sounds[name] = {file = "crypt/" .. class.sound .. ".wav", event = "use", ability = name, volume = 0.3}
  end
end
for name, type in pairs(config.actors) do type.sprite = type.sprite or name end
for name, body in pairs(config.bodies) do body.sprite = name end
for _, name in ipairs{"bat", "slime", "lich"} do config.sprites[name].facing = "flip" end
config.sprites.ogre.size = 96

---@alias Place {x: number, y: number}
---@alias Saved {gold: integer, might: integer, vigour: integer, class: integer}

---@class Hero
---@field saved Saved
---@field identity integer With the name, what tells it from others if it leaves and joins again.
---@field name string
---@field bot boolean
---@field asked? "class"|"shop"
---@field at_shop? boolean
---@field fell? Place

---@class Crypt
---@field heroes table<integer, Hero>
---@field deserted Hero[] Those who left while they were down.
---@field found table<string, boolean>
state = {heroes = {}, deserted = {}, step = 1, found = {}, spells = 0}

---@type fun(a: Place, b: Place): number
local function distance(a, b) return math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) end

local function goal()
  local step = QUEST[state.step]
  for _, object in ipairs(world.objects(step.class)) do
    if object.name == (step.name or "") then return object end
  end
end

---- Heroes ----

---@return Ship[]
local function living_heroes()
  local living = {}
  for _, ship in ipairs(world.ships()) do
    if ship.alive then living[#living + 1] = ship end
  end
  return living
end

local function equip_party()
  local ships = world.ships()
  for _, ship in ipairs(ships) do
    local saved = state.heroes[ship.id].saved
    local class, weapon = CLASSES[saved.class], nil
    for _, name in ipairs(class.weapons) do weapon = state.found[name] and name or weapon or name end
    local max_hp = world.tunable("bodies." .. class.body .. ".hp") + 15 * saved.vigour
    cmd.set_ship{ship = ship.id, team = 1, body = class.body, weapon = weapon, max_hp = max_hp,
                 damage = PARTY_DAMAGE[math.min(#ships, 4)] * (1 + 0.1 * saved.might)}
    if ship.alive and max_hp > ship.max_hp then cmd.heal{ship = ship.id, amount = max_hp - ship.max_hp} end
  end
end

---@type fun(id: integer, amount: integer)
local function pay(id, amount)
  local saved = state.heroes[id].saved
  saved.gold = saved.gold + amount
  cmd.save{ship = id, data = saved}
  cmd.show{ship = id, key = "gold", text = saved.gold .. " gold"}
end

---@param id integer
local function welcome(id)
  local hero, choices = state.heroes[id], {}
  for i, class in ipairs(CLASSES) do choices[i] = class.text end
  hero.asked, hero.at_shop, hero.fell = "class", nil, nil
  pay(id, 0)
  cmd.heal{ship = id, amount = 1000}
  cmd.give_ammo{ship = id, ammo = "potions", amount = 2}
  cmd.ask{ship = id, key = "class", text = "Choose your hero", choices = choices}
end

function on.join(event)
  local ship, saved = world.ship(event.ship), event.saved
  if not ship then return end
  state.heroes[event.ship] = {
    identity = event.identity, name = ship.name, bot = ship.bot,
    saved = {gold = saved.gold or 0, might = saved.might or 0, vigour = saved.vigour or 0,
             class = saved.class or (event.ship - 1) % #CLASSES + 1},
  }
  equip_party()
  welcome(event.ship)
  for i, deserter in ipairs(state.deserted) do -- Leaving is no way to be raised.
    if event.identity ~= 0 and deserter.identity == event.identity or deserter.name == event.name then
      table.remove(state.deserted, i)
      cmd.place_ship{ship = event.ship, x = deserter.fell.x, y = deserter.fell.y}
      return cmd.set_ship{ship = event.ship, hp = 0}
    end
  end
  for _, friend in ipairs(living_heroes()) do
    if distance(friend, event) > 500 then
      return cmd.place_ship{ship = event.ship, x = friend.x, y = friend.y}
    end
  end
end

function on.leave(event)
  local hero = state.heroes[event.ship]
  state.heroes[event.ship] = nil
  if hero and hero.fell and not hero.bot then table.insert(state.deserted, hero) end
  equip_party()
end

-- The fallen watch a friend who still stands.
function on.death(event)
  local hero, standing = state.heroes[event.ship], living_heroes()[1]
  if not hero then return end
  hero.fell = {x = event.x, y = event.y}
  after(params.soul_s, "soul", {type = "soul", x = event.x, y = event.y, tag = event.ship})
  if not standing then return end
  cmd.show{ship = event.ship, key = "fallen", text = "A friend can raise you by touching your soul"}
  for id, other in pairs(state.heroes) do
    if other.fell then cmd.set_camera{ship = id, follow = standing.id} end
  end
end

function timer.soul(soul)
  cmd.spawn_actor(soul)
  for _, ship in ipairs(living_heroes()) do
    cmd.announce{ship = ship.id, text = "Touch your friend's soul to raise them"}
  end
end

---- The shop ----

---@type fun(saved: Saved): {text: string, price: integer, stat?: string}[]
local function wares(saved)
  local list = {{text = "A potion", price = 20}}
  for stat, text in pairs{might = "+10% damage", vigour = "+15 health"} do
    if saved[stat] < 5 then list[#list + 1] = {text = text, price = 60 * (saved[stat] + 1), stat = stat} end
  end
  return list
end

-- Only a hero who stands at a counter, and has no other question, is served.
---@param id integer
local function offer(id)
  local hero, choices = state.heroes[id], {"Nothing, thank you"}
  if not hero or not hero.at_shop or hero.asked then return end
  hero.asked = "shop"
  for i, ware in ipairs(wares(hero.saved)) do choices[i + 1] = ("%s: %d gold"):format(ware.text, ware.price) end
  cmd.ask{ship = id, key = "shop", text = "Damage and health last for good", choices = choices}
end

function on.exit(event)
  local hero = state.heroes[event.ship]
  if not hero or event.name ~= "Shop" then return end
  hero.at_shop = nil
  if hero.asked == "shop" then cmd.choose{ship = event.ship, key = "shop", choice = 1} end
end

function on.choice(event)
  if not world.ship(event.ship) then return end
  local id, saved = event.ship, state.heroes[event.ship].saved
  local ware = wares(saved)[event.choice - 1]
  state.heroes[id].asked = nil
  if event.key == "class" then
    saved.class = event.choice
    pay(id, 0)
  elseif not ware then
    return
  elseif ware.price > saved.gold then
    cmd.announce{ship = id, text = "You cannot afford that yet"}
  else
    if ware.stat then saved[ware.stat] = saved[ware.stat] + 1 else cmd.give_ammo{ship = id, ammo = "potions"} end
    pay(id, -ware.price)
    cmd.sound{ship = id, sound = "bought"}
  end
  equip_party()
  offer(id)
end

---- The quest ----

---@type fun(text: string, sound: string)
local function proclaim(text, sound)
  cmd.announce{text = text}
  cmd.sound{sound = sound}
end

---@param name string
local function raise_dead(name)
  for _, grave in ipairs(world.objects("grave")) do
    if grave.name == name then cmd.spawn_actor{type = "risen", x = grave.x, y = grave.y} end
  end
end

function on.touch(event)
  local metal, weapon = event.type:match("^(%a+)_key$"), config.abilities[event.type]
  local fallen = event.type == "soul" and world.ship(event.tag)
  if event.type == "coin" then
    for id in pairs(state.heroes) do pay(id, 1) end
  elseif event.type == "heart" then
    cmd.heal{ship = event.ship, amount = 40}
  elseif fallen and not fallen.alive then
    state.heroes[fallen.id].fell = nil
    cmd.show{ship = fallen.id, key = "fallen"}
    cmd.respawn{ship = fallen.id, x = event.x, y = event.y}
    cmd.set_ship{ship = fallen.id, hp = fallen.max_hp / 2}
  elseif metal then
    state.step = state.step + 1
    proclaim("You have the " .. metal .. " key, and the dead rise!", "found")
    raise_dead(metal)
  elseif weapon then
    state.found[event.type] = true
    equip_party()
    proclaim("The party has found the " .. weapon.label, "found")
  end
end

function on.enter(event)
  if event.name == "Shop" then
    state.heroes[event.ship].at_shop = true
    offer(event.ship)
  elseif event.name == "throne" and state.step == #QUEST - 1 then
    state.step = state.step + 1
    proclaim("The Lich rises!", "roar")
    cmd.spawn_actor{type = "lich", x = goal().x, y = goal().y, hp = params.lich_hp}
    every(3, "spell")
  end
end

function timer.spell()
  local lich = world.actors("lich")[1]
  if not lich then return end
  state.spells = state.spells + 1
  cmd.use{actor = lich.id, ability = "ring", angle = state.spells % 6}
  if state.spells % 3 == 0 then raise_dead("throne") end
  if lich.hp < lich.max_hp / 2 and not world.effects(lich.id, "actor").rage then
    cmd.add_effect{actor = lich.id, effect = "rage"}
    proclaim("The Lich is enraged!", "roar")
  end
end

function on.actor_died(event)
  if event.type == "lich" and world.status().phase == "playing" then
    cancel("beat")
    for id in pairs(state.heroes) do pay(id, 100) end
    for _, actor in ipairs(world.actors()) do cmd.remove{kind = "actor", id = actor.id} end
    cmd.show{key = "goal"}
    return cmd.end_round{victory = true, text = "The Lich is dead, and each hero takes 100 gold"}
  end
  for _ = 1, LOOT[event.type] or 0 do
    local type = math.random(event.type == "pot" and 3 or 14) == 1 and "heart" or "coin"
    cmd.spawn_actor{type = type, x = event.x, y = event.y, vx = math.random(-300, 300), vy = math.random(-300, 300)}
  end
end

function timer.beat()
  local living, door, lich = living_heroes(), goal(), world.actors("lich")[1] or {}
  for _, ship in ipairs(living) do
    if door.class == "door" and distance(ship, door) < 130 then
      cmd.set_object{id = door.id, solid = false}
      state.step = state.step + 1
      return proclaim("The " .. door.name .. " door opens", "door")
    end
  end
  cmd.show{key = "goal", text = QUEST[state.step].text, value = lich.hp, max = lich.max_hp}
  if next(state.heroes) and #living == 0 then
    cmd.end_round{defeat = true, text = "All have fallen, but your gold is safe"}
  end
end

function on.round_start()
  state.step, state.found, state.spells, state.deserted = 1, {}, 0, {}
  equip_party()
  for _, ship in ipairs(world.ships()) do welcome(ship.id) end
  every(0.25, "beat")
end

function on.round_over(event)
  for id in pairs(state.heroes) do cmd.show{ship = id, key = "fallen"} end
  report{won = event.reason == "victory", step = state.step}
end

---- Bots ----

-- A bot raises its friends, fights what it can see, gathers loot and then leads the way, but never far from a player.
function bot.think(ship, question)
  if question then return {choose = question.key == "class" and state.heroes[ship.id].saved.class or 1} end
  local foe_distance, loot_distance, foe, loot, player = 400, 300, nil, nil, nil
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
  for _, friend in ipairs(world.ships()) do
    if not friend.alive then return {go = friend} end
    if not friend.bot and (not player or distance(ship, friend) < distance(ship, player)) then player = friend end
  end
  if not player then return {go = loot or goal()} end
  local lead = distance(ship, player)
  if lead > 360 then return {go = player} end
  local waits = lead > 110 + 55 * (ship.id % 4) and distance(ship, goal()) < distance(player, goal())
  return {go = loot or not waits and goal()}
end
