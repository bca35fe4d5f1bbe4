---@meta
-- Made by scripts/generate-docs from the tables in the source. Edit those, not this page.

---Commands for the world, which its next step applies.
cmd = {}

---What can be read of the world.
world = {}

---The functions that `after` and `every` call.
---@type table<string, fun(data: any)>
timer = {}

---What the mode remembers: numbers, text, bools and tables of them.
state = {}

---For what can be made again, such as a library's objects. It may be emptied at any tick.
cache = {}

---The mode's own tunables, with their defaults.
params = {}

---@alias Kind "ship"|"orb"|"asteroid"|"bullet"|"debris"|"terrain"|"roid"|"actor"|"zone"
---@alias Entity Ship|Orb|Asteroid|Bullet|Debris|Terrain|Roid|Actor|Zone

---Calls `timer.NAME(data)` after that much game time, and at least a tick. A new round cancels timers.
---@param seconds number
---@param name string
---@param data? any
function after(seconds, name, data) end

---Calls `timer.NAME(data)` each time that much has passed, until the round ends or it is cancelled.
---@param seconds number
---@param name string
---@param data? any
function every(seconds, name, data) end

---Ends all the waiting timers of that name.
---@param name string
function cancel(name) end

---Sets the round's result, for a backend and for `--summary`.
---@param result table
function report(result) end

---Steps taken so far.
---@return integer
function world.tick() end

---The round, the ring and the arena.
---@return Status
function world.status() end

---A tunable's value now, such as that of `ship.hp`.
---@param key string
---@return any
function world.tunable(key) end

---The teams that have ships or a score.
---@return Team[]
function world.teams() end

---How many there are of a kind, or of a type of actor.
---@param kind? Kind
---@param type? string
---@return integer
function world.count(kind, type) end

---Those of a kind in a circle.
---@param x number
---@param y number
---@param radius number
---@param kind? Kind
---@return Entity[]
function world.in_circle(x, y, radius, kind) end

---Those of a kind in a zone, which is given by its id or its name.
---@param zone integer|string
---@param kind? Kind
---@return Entity[]
function world.in_zone(zone, kind) end

---The share of the way between two points that a ship, or a circle of that radius, could go before it met terrain.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param radius? number
---@return number
function world.clearance(x1, y1, x2, y2, radius) end

---Where a line first meets cover, with the outward normal and the terrain's id; or nil if nothing is in the way.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return {x: number, y: number, nx: number, ny: number, id: integer}?
function world.raycast(x1, y1, x2, y2) end

---The points of a short way that a ship, or a circle of that radius, can follow in straight lines. The last is the goal. It is nil if there is no way, or no room at either end.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param radius? number
---@return {x: number, y: number}[]?
function world.path(x1, y1, x2, y2, radius) end

---The objects of the round's map, or those of one class. `x` and `y` are the centre.
---@param class? string
---@return {id: integer, name: string, class: string, x: number, y: number, width: number, height: number, rotation: number, solid: boolean, visible: boolean, points: {x: number, y: number}[], properties: table}[]
function world.objects(class) end

---What a ship is holding, in the fields of the `input` command.
---@param ship integer
---@return Input?
function world.input(ship) end

---A ship's abilities, under `weapon` and `ability1` to `ability4`. The gun is not among them.
---@param ship integer
---@return table<string, Ability>?
function world.abilities(ship) end

---What a ship has in a pool.
---@param ship integer
---@param pool string
---@return integer?
function world.ammo(ship, pool) end

---The seconds that are left of each effect on a ship or an actor.
---@param id integer
---@param kind? "ship"|"actor"
---@return table<string, number>?
function world.effects(id, kind) end

---The one with that id, or nil.
---@param id integer
---@return Ship?
function world.ship(id) end

---All of them.
---@return Ship[]
function world.ships() end

---The one with that id, or nil.
---@param id integer
---@return Orb?
function world.orb(id) end

---All of them.
---@return Orb[]
function world.orbs() end

---The one with that id, or nil.
---@param id integer
---@return Asteroid?
function world.asteroid(id) end

---All of them.
---@return Asteroid[]
function world.asteroids() end

---The one with that id, or nil.
---@param id integer
---@return Bullet?
function world.bullet(id) end

---All of them.
---@return Bullet[]
function world.bullets() end

---All of them.
---@return Debris[]
function world.debris() end

---All of them.
---@return Terrain[]
function world.terrain() end

---The one with that id, or nil.
---@param id integer
---@return Roid?
function world.roid(id) end

---All of them.
---@return Roid[]
function world.roids() end

---The one with that id, or nil.
---@param id integer
---@return Actor?
function world.actor(id) end

---All of them, or those of one type.
---@param type? string
---@return Actor[]
function world.actors(type) end

---The one with that id or name, or nil.
---@param id integer|string
---@return Zone?
function world.zone(id) end

---All of them.
---@return Zone[]
function world.zones() end

---@class Ship
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field hp number # Hit points.
---@field alive boolean # False while it waits to respawn.
---@field shielded boolean # Whether its shield is up.
---@field level integer # Its level.
---@field name string # The name that others see.
---@field max_hp number # Hit points when whole.
---@field team integer # Its team, or 0.
---@field user string # The account.
---@field bot boolean # Whether a bot flies it.
---@field heading number # In radians, from -π to π.
---@field xp integer # XP gained this round.
---@field score integer # Its score, which stands still in an intermission.
---@field talents integer # Talent points.
---@field deaths integer # Deaths this round.
---@field kills integer # Ships that it has killed this round, other than its team's.
---@field pickups integer # Orbs collected this round.
---@field body string # Its body, or empty for none.
---@field weapon string # What its fire button uses: an ability, `default` for the gun, or empty.
---@field dashing boolean # Whether it is in a dash.

---@class Orb
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field amount integer # XP.
---@field ship integer # The ship that it belongs to, or 0.

---@class Asteroid
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field hx number # Half extent now.
---@field hy number # Half extent now.
---@field hz number # Half extent now.
---@field hits integer # Hits taken.

---@class Bullet
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field ship integer # The ship that it belongs to, or 0.
---@field team integer # Its team, or 0.
---@field ignores_pvp boolean # Whether it hits ships with ship.pvp off.
---@field ability string # The ability that fired it, or empty.

---@class Debris
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field expires_tick integer # The first tick without it.

---@class Terrain
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field layer string # Its layer.
---@field stops_bullets boolean # Whether bullets stop at it.
---@field hidden boolean # Whether it is left out of the picture.
---@field of_level boolean # Whether it is a wall of the map.
---@field door boolean
---@field sprite integer

---@class Roid
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field talent boolean # Whether it hoards a talent point.

---@class Actor
---@field id integer # Its id.
---@field x number # Position.
---@field y number # Position.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field type string # Its type's name.
---@field team integer # Its team, or 0.
---@field tag integer # From spawn_actor.
---@field target integer # The ship that it goes for, or 0 for the nearest.
---@field hp number # Hit points.
---@field max_hp number # Hit points when whole.
---@field speed number # Its top speed.
---@field last_ship integer # The last ship to bump it or knock it, or 0.

---@class Zone
---@field id integer # Its id.
---@field x number # Centre.
---@field y number # Centre.
---@field vx number # Velocity.
---@field vy number # Velocity.
---@field radius number # Radius.
---@field name string # Its name.
---@field visible boolean # Whether clients draw it.
---@field hx number # Half a box's width; otherwise 0.
---@field hy number # Half a box's height; otherwise 0.
---@field team integer # Its team, or 0.
---@field spawn boolean # Whether ships spawn in it.
---@field conceals boolean # Whether it hides what is inside.
---@field sprite integer

---@class Status
---@field phase "playing"|"intermission" # Whether the round is over.
---@field tick integer # Steps taken so far.
---@field round integer # The round, from 1.
---@field phase_start_tick integer # When this phase began.
---@field phase_end_tick integer # When it will end, or 0 with no time limit.
---@field roids integer # Roids left in the ring.
---@field talents integer # Talent points.
---@field integrity number # Roids left, as a share of a whole ring.
---@field ring_multiplier number # The multiplier on damage and collected XP.
---@field arena_x number # The centre of the sealed arena.
---@field arena_y number # The centre of the sealed arena.
---@field arena_half number # Half its side, or 0 when there is none.

---@class Ability
---@field name string # Its name.
---@field cooldown_s number # What is left of its cooldown, at the normal rate.
---@field reload_s number # What is left of its reload, or 0.
---@field uses integer # The ship's uses of it this round.
---@field loaded integer? # Uses before the next reload, if it has a magazine.
---@field ammo integer? # What is in its pool, if it has one.

---@class Team
---@field team integer # Its number.
---@field score integer # What add_score has given it.
---@field ships integer # How many ships it has.

---@class Question
---@field key string # Its name, from `ask`.
---@field text string # The question.
---@field choices string[] # Its choices.

---@class Orders
---@field go {x: number, y: number}|false? # Where to go, and with `vx` and `vy` how to be moving there. False stands still.
---@field attack Ship|Actor|{x: number, y: number}|false? # What to attack, and without `go` to close in on. False holds fire.
---@field aim {x: number, y: number}? # Where to point, whatever it attacks.
---@field press integer|"fire"|table|false? # An action button, fire, or a list of them. It presses no other action button.
---@field choose integer|string? # The number or the text of its answer to the open question.

---@class Refusal
---@field tick integer # When.
---@field cmd string # The command's name.
---@field fields table # Its fields, as they were given.
---@field reason string # Why the world refused it.
---@field at string # The file and line that gave it.

---@class Join
---@field ship? integer # A free id; 0 for the lowest that no ship has had.
---@field name? string # The name that others see.
---@field user? string # The account, for the roster and results.
---@field bot? boolean # Whether a bot flies it.
---@field team? integer # Its team; 0 for none.
---@field connected? boolean # Whether a player has just connected to fly it; see ship.join_shield_s.
---@field identity? integer # Who its player is, for the event. A server gives a player's.
---@field body? string # A name in the config's bodies, or empty for none; ship.body if left out.
---@field sprite? string # A name in the config's sprites, in place of its body's.
---@field saved? table # Its user's saved data, for the event. A server gives a player's.

---Adds a ship at a clear spot.
---@param fields Join
function cmd.join(fields) end

---@class Leave
---@field ship integer # The ship's id.
---@field reason? string # What its player is told.

---Removes a ship.
---@param fields Leave
function cmd.leave(fields) end

---@class Input
---@field ship integer # The ship's id.
---@field move_x? integer # Thrust to the right.
---@field move_y? integer # Thrust downwards.
---@field aim? integer # Clockwise from +x, 65,536 to a turn.
---@field fire? boolean # The trigger.
---@field compress? boolean # The compression button.
---@field action1? boolean # Action button 1, whose press is an event.
---@field action2? boolean # Action button 2.
---@field action3? boolean # Action button 3.
---@field action4? boolean # Action button 4.

---Replaces a ship's whole input, which holds until the next.
---@param fields Input
function cmd.input(fields) end

---@class Magnet
---@field ship integer # The ship's id.

---Locks every orb onto a living ship.
---@param fields Magnet
function cmd.magnet(fields) end

---@class PlaceShip
---@field ship integer # The ship's id.
---@field x? number # Position; unchanged if left out.
---@field y? number # Position; unchanged if left out.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.

---Moves a living ship, or to the nearest free spot.
---@param fields PlaceShip
function cmd.place_ship(fields) end

---@class SetShip
---@field ship integer # The ship's id.
---@field xp_gain? number # Multiplier on collected XP; unchanged if left out.
---@field magnet? number # Multiplier on magnet range; unchanged if left out.
---@field damage? number # Multiplier on damage; unchanged if left out.
---@field fire_rate? number # Multiplier on fire rate; unchanged if left out.
---@field speed? number # Multiplier on thrust and top speed; unchanged if left out.
---@field hp? number # Hit points, where 0 kills; unchanged if left out.
---@field max_hp? number # Hit points at spawn, or 0 for its body's; unchanged if left out.
---@field team? integer # Its team; 0 for none, and -1 leaves it.
---@field body? string # A name in the config's bodies, which brings its own abilities; unchanged if left out.
---@field weapon? string # What the fire button uses, default for the gun, or empty for nothing; unchanged if left out.
---@field ability1? string # What action button 1 uses, or empty for nothing; unchanged if left out.
---@field ability2? string # What action button 2 uses, or empty for nothing; unchanged if left out.
---@field ability3? string # What action button 3 uses, or empty for nothing; unchanged if left out.
---@field ability4? string # What action button 4 uses, or empty for nothing; unchanged if left out.
---@field sprite? string # A name in the config's sprites, which it keeps until its body changes, or empty for its body's; unchanged if left out.

---Changes a ship's multipliers, hit points or abilities for this round, or its team or body for good.
---@param fields SetShip
function cmd.set_ship(fields) end

---@class GiveXp
---@field ship integer # The ship's id.
---@field amount? integer # XP.

---Gives a ship XP, with no multipliers.
---@param fields GiveXp
function cmd.give_xp(fields) end

---@class Hurt
---@field ship? integer # A living ship; give it or actor.
---@field actor? integer # An actor; give it or ship.
---@field amount? number # Hit points.

---Damages a ship or an actor, through any shield.
---@param fields Hurt
function cmd.hurt(fields) end

---@class SpawnOrb
---@field x? number # Position, kept inside the world.
---@field y? number # Position, kept inside the world.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.
---@field amount? integer # XP.
---@field radius? number # orbs.radius if left out.

---Adds an orb. In a full pool it is dropped, and its id is 0.
---@param fields SpawnOrb
function cmd.spawn_orb(fields) end

---@class SpawnRoid
---@field x? number # Position, wrapped around the world.
---@field y? number # Position; the middle of the band if left out.
---@field radius? number # ring.radius_max if left out.
---@field talent? boolean # Whether it hoards a talent point.

---Adds a roid to the ring.
---@param fields SpawnRoid
function cmd.spawn_roid(fields) end

---@class SpawnAsteroid
---@field x? number # Position.
---@field y? number # Position.
---@field z? number # Position.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.
---@field vz? number # Velocity, in units/s.
---@field qx? number # Orientation, as a quaternion of any length but 0.
---@field qy? number # Orientation, as a quaternion of any length but 0.
---@field qz? number # Orientation, as a quaternion of any length but 0.
---@field qw? number # Orientation, as a quaternion of any length but 0.
---@field wx? number # Spin in the world's frame, in radians/s.
---@field wy? number # Spin in the world's frame, in radians/s.
---@field wz? number # Spin in the world's frame, in radians/s.
---@field hx? number # Half extent; the radius if left out.
---@field hy? number # Half extent; the radius if left out.
---@field hz? number # Half extent; the radius if left out.
---@field radius? number # If left out, the mean of the half extents given, or of asteroids.radius_min and radius_max.

---Adds a rock.
---@param fields SpawnAsteroid
function cmd.spawn_asteroid(fields) end

---@class SpawnBullet
---@field x? number # Position.
---@field y? number # Position.
---@field z? number # Position.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.
---@field vz? number # Velocity, in units/s.
---@field ship? integer # Its owner; 0 for nobody.
---@field team? integer # Its team; -1 for its owner's. With a team and no owner, it needs no ship.pvp.
---@field damage? number # Damage; as its owner would do if left out.
---@field life_s? number # How long it flies; ship.bullet_life_s if left out.

---Adds a bullet.
---@param fields SpawnBullet
function cmd.spawn_bullet(fields) end

---@class AddTerrain
---@field id? integer # A free id; 0 for a generated one.
---@field layer? "piece"|"floater"|"wall" # Its layer.
---@field x? number # Position.
---@field y? number # Position.
---@field verts? number[][] # Piece or floater: 3 or more points around x, y, of which it is the convex hull.
---@field radius? number # Alone, it makes a ball. Verts with no area become a ball too, of radius 30 if this is left out.
---@field restitution? number # terrain.restitution if left out; 0 for a wall.
---@field friction? number # terrain.friction if left out; 0 for a wall.
---@field hx? number # Wall: half its width.
---@field hy? number # Wall: half its height.
---@field outline? number[][] # The corners, in order around x, y, of a polygon that may be concave but may not meet itself.
---@field stops_bullets? boolean # Whether bullets stop at it.
---@field trace? string # Only in the config's terrain.shapes: a PNG, whose opaque pixels become its outline at load.
---@field trace_scale? number # Units to a pixel of that PNG.
---@field sprite? string # A name in the config's sprites, drawn in place of its shape.

---Adds a piece, a floater or a wall.
---@param fields AddTerrain
function cmd.add_terrain(fields) end

---@class Remove
---@field kind "ship"|"orb"|"asteroid"|"bullet"|"debris"|"terrain"|"roid"|"actor"|"zone" # Its kind.
---@field id integer # Its id.

---Removes one thing, which drops nothing.
---@param fields Remove
function cmd.remove(fields) end

---@class ClearTerrain
---@field layer? "piece"|"floater"|"wall"|"all" # The layer.

---Removes a layer of terrain, or all of it.
---@param fields ClearTerrain
function cmd.clear_terrain(fields) end

---@class SealArena
---@field x? number # Centre; the world's if left out.
---@field y? number # Centre; the world's if left out.
---@field half? number # Half its side; at least twice the radius of the widest ship.
---@field keep? boolean # Whether the terrain in the square stays.

---Clears a square of terrain, moves every ship in, and walls it.
---@param fields SealArena
function cmd.seal_arena(fields) end

---@class ClearWalls

---Removes every wall, which opens the arena.
---@param fields? ClearWalls
function cmd.clear_walls(fields) end

---@class ClearOrbs

---Removes every orb; the ledger counts them as dropped.
---@param fields? ClearOrbs
function cmd.clear_orbs(fields) end

---@class Compress

---Compresses the orbs into the ring, whatever the cooldown.
---@param fields? Compress
function cmd.compress(fields) end

---@class NewRound

---Starts the next round at once.
---@param fields? NewRound
function cmd.new_round(fields) end

---@class Emit
---@field emitter string # The emitter's name.
---@field x? number # Position.
---@field y? number # Position.
---@field z? number # Position.

---Sets off a burst of particles.
---@param fields Emit
function cmd.emit(fields) end

---@class Set
---@field key string # The tunable.
---@field value any # Its new value.

---Changes a tunable that is not fixed.
---@param fields Set
function cmd.set(fields) end

---@class SpawnActor
---@field type string # A name in the config's actors.
---@field x? number # Position, kept inside the world.
---@field y? number # Position, kept inside the world.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.
---@field team? integer # Its team; 0 for none.
---@field hp? number # Hit points; its type's if left out.
---@field tag? integer # Any number, which its events repeat.
---@field speed? number # Top speed; its type's if left out.
---@field target? integer # The ship to chase and fire at; 0 for the nearest hostile one.
---@field goal_x? number # Its goal; where it spawns if left out.
---@field goal_y? number # Its goal; where it spawns if left out.
---@field sprite? string # A name in the config's sprites, in place of its type's.

---Adds an actor.
---@param fields SpawnActor
function cmd.spawn_actor(fields) end

---@class SetActor
---@field id integer # Its id.
---@field hp? number # Hit points, where 0 kills.
---@field speed? number # Top speed; a drifter takes it up at once.
---@field team? integer # Its team; 0 for none, and -1 leaves it.
---@field target? integer # A ship; 0 for the nearest hostile one, and -1 leaves it.
---@field goal_x? number # Where it goes, if its type's move is goal.
---@field goal_y? number # Where it goes, if its type's move is goal.
---@field x? number # Position, or the nearest free spot.
---@field y? number # Position.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.
---@field sprite? string # A name in the config's sprites, or empty for its type's.

---Changes an actor. What is left out stays as it is.
---@param fields SetActor
function cmd.set_actor(fields) end

---@class Blast
---@field x? number # Centre.
---@field y? number # Centre.
---@field radius? number # Radius.
---@field amount? number # Damage.
---@field ship? integer # Its owner, who is spared and gets the kills; 0 for nobody.
---@field team? integer # Its team; -1 for its owner's.
---@field knockback? number # Speed added to each, away from the centre.
---@field through_cover? boolean # Whether cover gives no shelter from it.

---Damages every hostile actor and ship that a circle touches, unless cover shelters it.
---@param fields Blast
function cmd.blast(fields) end

---@class Respawn
---@field ship integer # The ship's id.
---@field x? number # Position, or the nearest free spot; anywhere that it may spawn if left out.
---@field y? number # Position; given together with x.

---Brings a dead ship back, with a shield.
---@param fields Respawn
function cmd.respawn(fields) end

---@class AddScore
---@field ship? integer # The ship; or 0, with a team.
---@field team? integer # The team; or 0, with a ship.
---@field amount? integer # Points.

---Adds to the score of a ship or of a team, while a round is played.
---@param fields AddScore
function cmd.add_score(fields) end

---@class EndRound
---@field ship? integer # The winning ship; 0 for none.
---@field team? integer # The winning team; 0 for none.
---@field text? string # For the banner.
---@field draw? boolean # Whether it is a draw, which has no winner.
---@field victory? boolean # Whether everybody has won together. It is then the round's reason.
---@field defeat? boolean # Whether everybody has lost together, likewise.

---Ends the round, and starts the intermission. Two that name different winners in one tick make a draw.
---@param fields EndRound
function cmd.end_round(fields) end

---@class AddZone
---@field name? string # Its name, which its events repeat. Zones may share one.
---@field x? number # Centre.
---@field y? number # Centre.
---@field hx? number # Box: half its width.
---@field hy? number # Box: half its height.
---@field radius? number # Circle: its radius.
---@field spawn? boolean # Whether ships join and respawn in it.
---@field team? integer # The team that spawns in it, and whose colour it has; 0 for none.
---@field visible? boolean # Whether clients draw it.
---@field actors? boolean # Whether it reports actors as well as ships.
---@field conceals? boolean # Whether what is inside it is hidden from players outside.
---@field sprite? string # A name in the config's sprites, drawn in place of its outline. It makes the zone visible.

---Adds a box or a circle that reports who enters and leaves it.
---@param fields AddZone
function cmd.add_zone(fields) end

---@class Show
---@field key string # Its name.
---@field text? string # Its text; none removes it.
---@field value? number # How full the bar is.
---@field max? number # A full bar's value; 0 for text alone.
---@field seconds? number # How long it stays; 0 for the rest of the round.
---@field ship? integer # Only for this ship.
---@field team? integer # Only for this team. With neither, it is for all.

---Puts a label or a bar on screen, in place of any with the same key and audience.
---@param fields Show
function cmd.show(fields) end

---@class Announce
---@field text string # Its text.
---@field ship? integer # Only for this ship.
---@field team? integer # Only for this team. With neither, it is for all.

---Shows a banner for a moment.
---@param fields Announce
function cmd.announce(fields) end

---@class Ask
---@field ship integer # The ship's id.
---@field key string # Its name, which the answer repeats.
---@field text? string # The question.
---@field choices string[] # The choices.
---@field seconds? number # Time from its opening until the first choice is taken; 0 for no limit.

---Asks a ship a question, once it has answered any earlier ones.
---@param fields Ask
function cmd.ask(fields) end

---@class Choose
---@field ship integer # The ship's id.
---@field key string # The question's.
---@field choice integer # Its number, from 1.

---Answers a ship's open question.
---@param fields Choose
function cmd.choose(fields) end

---@class OpenArena

---Removes the arena's four walls, and no others.
---@param fields? OpenArena
function cmd.open_arena(fields) end

---@class Heal
---@field ship? integer # A living ship; give it or actor.
---@field actor? integer # An actor; give it or ship.
---@field amount? number # Hit points.

---Adds hit points to a ship or an actor, up to its max_hp.
---@param fields Heal
function cmd.heal(fields) end

---@class Push
---@field ship? integer # A living ship; give it or actor.
---@field actor? integer # An actor; give it or ship.
---@field vx? number # Velocity, in units/s.
---@field vy? number # Velocity, in units/s.

---Adds to the velocity of a ship or an actor.
---@param fields Push
function cmd.push(fields) end

---@class AdjustShip
---@field ship integer # The ship's id.
---@field xp_gain? number # Added to this multiplier.
---@field magnet? number # Added to this multiplier.
---@field damage? number # Added to this multiplier.
---@field fire_rate? number # Added to this multiplier.
---@field speed? number # Added to this multiplier.
---@field max_hp? number # Added to its hit points at spawn. It does not heal.

---Adds to what set_ship sets, so that two in one tick both count.
---@param fields AdjustShip
function cmd.adjust_ship(fields) end

---@class SetZone
---@field id integer # Its id.
---@field x? number # Centre.
---@field y? number # Centre.
---@field hx? number # Box: half its width.
---@field hy? number # Box: half its height.
---@field radius? number # Circle: its radius.
---@field seconds? number # How long it takes; 0 for a jump.

---Moves a zone or changes its size, at a steady rate. What is left out stays as it is, or goes on changing.
---@param fields SetZone
function cmd.set_zone(fields) end

---@class AddEffect
---@field ship? integer # A living ship; give it or actor.
---@field actor? integer # An actor; give it or ship.
---@field effect string # A name in the config's effects.
---@field seconds? number # How long it lasts; the effect's own time if left out.
---@field giver? integer # The ship that gets any kill; 0 for nobody.

---Gives a ship or an actor an effect, or renews it.
---@param fields AddEffect
function cmd.add_effect(fields) end

---@class RemoveEffect
---@field ship? integer # A living ship; give it or actor.
---@field actor? integer # An actor; give it or ship.
---@field effect string # A name in the config's effects.

---Ends an effect on a ship or an actor, if it has it.
---@param fields RemoveEffect
function cmd.remove_effect(fields) end

---@class GiveAmmo
---@field ship integer # The ship's id.
---@field ammo string # The pool, as an ability's ammo names it.
---@field amount? integer # Uses; below 0, it takes them away.

---Adds to one of a ship's pools of ammunition.
---@param fields GiveAmmo
function cmd.give_ammo(fields) end

---@class Use
---@field ship? integer # A living ship; give it or actor.
---@field actor? integer # An actor; give it or ship.
---@field ability string # A name in the config's abilities.
---@field angle? number # In radians; a ship's heading, or towards an actor's quarry, if left out.

---Makes a ship or an actor use any ability, with no cooldown, magazine or ammunition.
---@param fields Use
function cmd.use(fields) end

---@class SetObject
---@field id integer # Its id in the map.
---@field solid? boolean # Whether it is a wall.
---@field visible? boolean # Whether its wall is drawn.

---Opens or shuts an object of the map, such as a door, for the rest of the round. What is left out stays as it is.
---@param fields SetObject
function cmd.set_object(fields) end

---@class Save
---@field ship integer # The ship's id.
---@field data table # What event.saved will be when the user next joins this game.

---Replaces the saved data of a player's user. It also works in on.leave, and keeps nothing for a bot.
---@param fields Save
function cmd.save(fields) end

---@class Speak
---@field ship integer # The ship's id.
---@field text string # The line.
---@field to_team? boolean # Whether it is only for the ship's team.
---@field pass_on? boolean # Whether it goes straight into the chat, as when no mode has on.say.

---Is what a player typed. It gives a say event.
---@param fields Speak
function cmd.speak(fields) end

---@class Say
---@field text string # The line.
---@field from? integer # The ship that says it; 0 for the game itself.
---@field ship? integer # Only for this ship.
---@field team? integer # Only for this team. With neither, it is for all.

---Puts a line in the chat.
---@param fields Say
function cmd.say(fields) end

---@class SetCamera
---@field ship? integer # The player's. Without it, a place is for everybody, and a ship to follow is for spectators.
---@field follow? integer # The ship to watch, until that leaves or the player's respawns.
---@field x? number # The middle of the view.
---@field y? number # Given together with x.

---Points a player's view at a ship or a place for this round, or with neither gives it back.
---@param fields SetCamera
function cmd.set_camera(fields) end

---@class Sound
---@field sound string # A name in the config's sounds.
---@field x? number # Where it comes from. If left out, it is as loud everywhere.
---@field y? number # Position; given together with x.
---@field volume? number # Multiplier on its own volume.
---@field ship? integer # Only for this ship.
---@field team? integer # Only for this team. With neither, it is for all.

---Plays a sound, for those who can see its place.
---@param fields Sound
function cmd.sound(fields) end

---@class SetRound
---@field open boolean # If false, whoever comes is late; see world.late_join.

---Holds this round open to newcomers, or closes it. Left alone, a round closes after 10 s.
---@param fields SetRound
function cmd.set_round(fields) end

---@class JoinEvent
---@field ship integer # The ship.
---@field name string # Its name.
---@field x number # Where.
---@field y number # Where.
---@field saved table # What this game last saved for its user; empty for a newcomer or a bot. No client is sent it.
---@field identity integer # The same whenever this user or guest joins this room, under any name; 0 for a bot. No client is sent it.
---@field tick integer # When.

---@class LeaveEvent
---@field ship integer # The ship.
---@field name string # Its name.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class PickupEvent
---@field ship integer # The ship.
---@field orb integer # The orb.
---@field amount integer # The orb's XP.
---@field xp integer # The XP gained, after multipliers.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class MergeEvent
---@field orb integer # The survivor.
---@field absorbed integer # The orb that is gone.
---@field amount integer # The survivor's XP now.
---@field pass "offscreen"|"soft_cap"|"nearby" # The merge pass.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class LevelUpEvent
---@field ship integer # The ship.
---@field level integer # Its level now.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class BounceEvent
---@field ship integer # The ship.
---@field terrain integer # The terrain.
---@field speed number # The speed of approach.
---@field x number # Where.
---@field y number # Where.
---@field nx number # The outward normal.
---@field ny number # The outward normal.
---@field tick integer # When.

---@class HitEvent
---@field part "ship"|"orb"|"asteroid"|"bullet"|"debris"|"terrain"|"roid"|"actor"|"zone" # What it hit.
---@field shooter integer # The ship whose it was, or 0.
---@field target integer # The id of what it hit.
---@field bullet integer # The bullet, or 0 for a strike.
---@field damage number # Its damage.
---@field x number # Where.
---@field y number # Where.
---@field z number # Where.
---@field dx number # The bullet's direction.
---@field dy number # The bullet's direction.
---@field dz number # The bullet's direction.
---@field nx number # The outward normal.
---@field ny number # The outward normal.
---@field nz number # The outward normal.
---@field ability string # The ability that did it, or empty.
---@field tick integer # When.

---@class RamEvent
---@field ship integer # The ship.
---@field asteroid integer # The rock.
---@field x number # Where.
---@field y number # Where.
---@field z number # Where.
---@field nx number # The outward normal.
---@field ny number # The outward normal.
---@field nz number # The outward normal.
---@field tick integer # When.

---@class AsteroidBrokenEvent
---@field asteroid integer # The rock.
---@field ship integer # Who hit it last, or 0.
---@field x number # Where.
---@field y number # Where.
---@field z number # Where.
---@field tick integer # When.

---@class RoidBrokenEvent
---@field roid integer # The roid.
---@field ship integer # Who broke it, or 0.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class TalentEvent
---@field ship integer # The ship.
---@field roid integer # The roid.
---@field talents integer # The ship's talents now.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class DeathEvent
---@field ship integer # The ship.
---@field cause "asteroid"|"roid"|"bullet"|"command"|"actor"|"blast"|"strike"|"effect" # Of what.
---@field killer integer # The ship that killed it, or 0.
---@field x number # Where.
---@field y number # Where.
---@field ability string # The ability that did it, or empty.
---@field tick integer # When.

---@class RespawnEvent
---@field ship integer # The ship.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class CompressEvent
---@field ship integer # Who pressed the button, or 0.
---@field amount integer # The XP compressed.
---@field roids integer # The roids made.
---@field yield number # The yield now.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class RoundStartEvent
---@field round integer # Its number, from 1.
---@field tick integer # When.

---@class RoundOverEvent
---@field round integer # Its number.
---@field reason "ring_broken"|"time"|"command"|"victory"|"defeat" # Why.
---@field winner integer # The best ship, or the one that end_round named; 0 for a tie or for none.
---@field scores {ship: integer, score: integer}[] # Every ship's score, best first.
---@field team integer # The winning team, or 0.
---@field text string # From end_round.
---@field name string # The winning ship's name.
---@field draw boolean # Whether the best teams tied, or the best ships where no team scored.
---@field tick integer # When.

---@class EmitEvent
---@field emitter string # The emitter.
---@field x number # Where.
---@field y number # Where.
---@field z number # Where.
---@field tick integer # When.

---@class ActorSpawnedEvent
---@field actor integer # The actor.
---@field type string # Its type.
---@field team integer # Its team.
---@field tag integer # Its tag.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class ActorDiedEvent
---@field actor integer # The actor.
---@field type string # Its type.
---@field team integer # Its team.
---@field tag integer # Its tag.
---@field x number # Where.
---@field y number # Where.
---@field killer integer # The ship that killed it, or 0.
---@field ability string # The ability that did it, or empty.
---@field tick integer # When.

---@class TouchEvent
---@field ship integer # The ship.
---@field actor integer # The actor.
---@field type string # Its type.
---@field team integer # Its team.
---@field tag integer # Its tag.
---@field x number # Where.
---@field y number # Where.
---@field damage number # What the ship lost.
---@field tick integer # When.

---@class BlastEvent
---@field ship integer # Its owner, or 0.
---@field team integer # Its team.
---@field radius number # Its radius.
---@field x number # Where.
---@field y number # Where.
---@field ability string # The ability that did it, or empty.
---@field tick integer # When.

---@class EnterEvent
---@field ship integer # The ship, or 0.
---@field actor integer # The actor, or 0.
---@field zone integer # The zone.
---@field name string # The zone's name.
---@field team integer # The ship's or the actor's team.
---@field tag integer # The actor's tag.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class ExitEvent
---@field ship integer # The ship, or 0.
---@field actor integer # The actor, or 0.
---@field zone integer # The zone.
---@field name string # The zone's name.
---@field team integer # The ship's or the actor's team.
---@field tag integer # The actor's tag.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class AnnounceEvent
---@field ship integer # The ship that it is for, or 0.
---@field team integer # The team that it is for, or 0.
---@field text string # Its text.
---@field tick integer # When.

---@class ChoiceEvent
---@field ship integer # The ship.
---@field key string # The question's.
---@field choice integer # Its number, from 1.
---@field text string # The choice's text.
---@field timed_out boolean # Whether the time limit chose.
---@field tick integer # When.

---@class ButtonEvent
---@field ship integer # The ship.
---@field button integer # 1 to 4.
---@field x number # Where.
---@field y number # Where.
---@field tick integer # When.

---@class BumpEvent
---@field ship integer # A ship, or 0.
---@field other_ship integer # A second ship, or 0.
---@field actor integer # An actor, or 0.
---@field other_actor integer # A second actor, or 0.
---@field terrain integer # The terrain, or 0.
---@field type string # The first actor's type.
---@field tag integer # The first actor's tag.
---@field speed number # The speed of approach.
---@field x number # Where.
---@field y number # Where.
---@field nx number # The normal, towards the first of the two.
---@field ny number # The normal.
---@field tick integer # When.

---@class UseEvent
---@field ship integer # The ship, or 0.
---@field actor integer # The actor, or 0.
---@field ability string # The ability.
---@field x number # Where.
---@field y number # Where.
---@field dx number # Its direction.
---@field dy number # Its direction.
---@field tick integer # When.

---@class SaveEvent
---@field ship integer # The ship.
---@field data table # What is to be saved.
---@field tick integer # When.

---@class SayEvent
---@field ship integer # The ship.
---@field name string # Its name.
---@field team integer # Its team if the line is only for that, or 0.
---@field text string # The line.
---@field tick integer # When.

---@class ChatEvent
---@field from integer # The ship that said it, or 0.
---@field name string # That ship's name.
---@field ship integer # The ship that it is for, or 0.
---@field team integer # The team that it is for, or 0.
---@field text string # The line.
---@field tick integer # When.

---@class SoundEvent
---@field sound string # Its name.
---@field volume number # The multiplier on its volume.
---@field placed boolean # Whether it comes from x and y.
---@field x number # Where.
---@field y number # Where.
---@field ship integer # The ship that it is for, or 0.
---@field team integer # The team that it is for, or 0.
---@field tick integer # When.

---@class (exact) Handlers
---@field tick? fun() # After every step.
---@field reload? fun() # New code has taken over a match that is under way.
---@field refused? fun(event: Refusal) # The world refused one of the mode's commands.
---@field join? fun(event: JoinEvent) # A ship joined.
---@field leave? fun(event: LeaveEvent) # A ship left.
---@field pickup? fun(event: PickupEvent) # A ship collected an orb.
---@field merge? fun(event: MergeEvent) # One orb joined another.
---@field level_up? fun(event: LevelUpEvent) # A ship gained a level.
---@field bounce? fun(event: BounceEvent) # A ship bounced off terrain.
---@field hit? fun(event: HitEvent) # A bullet or a strike hit something.
---@field ram? fun(event: RamEvent) # A ship flew into a rock.
---@field asteroid_broken? fun(event: AsteroidBrokenEvent) # A rock was chipped away.
---@field roid_broken? fun(event: RoidBrokenEvent) # A roid was shot or flown into.
---@field talent? fun(event: TalentEvent) # A ship freed a talent point.
---@field death? fun(event: DeathEvent) # A ship died.
---@field respawn? fun(event: RespawnEvent) # A ship came back.
---@field compress? fun(event: CompressEvent) # The orbs flew up into the ring.
---@field round_start? fun(event: RoundStartEvent) # A round began.
---@field round_over? fun(event: RoundOverEvent) # A round ended.
---@field emit? fun(event: EmitEvent) # A command set off a burst.
---@field actor_spawned? fun(event: ActorSpawnedEvent) # A command added an actor.
---@field actor_died? fun(event: ActorDiedEvent) # An actor lost its last hit point.
---@field touch? fun(event: TouchEvent) # An actor touched a hostile ship, or was collected by it.
---@field blast? fun(event: BlastEvent) # A command or a shot set off a blast.
---@field enter? fun(event: EnterEvent) # The centre of a living ship, or of an actor, came into a zone.
---@field exit? fun(event: ExitEvent) # It moved out, died or left, or the zone was removed.
---@field announce? fun(event: AnnounceEvent) # A command raised a banner.
---@field choice? fun(event: ChoiceEvent) # A question was answered.
---@field button? fun(event: ButtonEvent) # A ship, living or dead, pressed an action button.
---@field bump? fun(event: BumpEvent) # Two solid things collided, or a rolling actor met terrain or the world's edge.
---@field use? fun(event: UseEvent) # A ship or an actor used an ability.
---@field save? fun(event: SaveEvent) # A save command was given. No client is sent this.
---@field say? fun(event: SayEvent) # A player typed a line. Clients are not sent this.
---@field chat? fun(event: ChatEvent) # A line went into the chat. Clients get it as a message of its own.
---@field sound? fun(event: SoundEvent) # A command played a sound.

---@type Handlers
on = {}

---@class (exact) Bot
---@field think? fun(ship: Ship, question: Question?): Orders? # What a bot should do. It only reads.

---@type Bot
bot = {}

---@class WorldConfig
---@field tick_rate? integer # Simulation steps per second.
---@field width? integer # Width of the world.
---@field height? integer # Height of the world.
---@field seed? integer|string # Seed of the first round; each later round adds 1.
---@field view_width? number # Width of a ship's view.
---@field view_height? number # Height of a ship's view.
---@field rest_speed? number # A decaying speed under this becomes 0.
---@field time_limit_s? number # Length of a round; 0 for no limit.
---@field intermission_s? number # Pause between rounds.
---@field talent_score? integer # Score for each talent.
---@field xp_score? number # Score for each XP.
---@field actor_capacity? integer # Most actors at once. They take no memory until one spawns.
---@field blips? "auto"|"all"|"team"|"none" # Whose places the minimap and far-off events give away. auto is team while ships are on different teams or anything hides them, and otherwise all.
---@field line_of_sight? boolean # Whether cover hides things. A player is then sent only what their team can see.
---@field late_join? "play"|"watch"|"refuse" # What becomes of a player who comes late: they play at once, watch until the round is over, or are refused.

---@class ShipConfig
---@field capacity? integer # Most ships at once.
---@field body? string # The body of a ship that joins: a name in bodies, or empty for this section as it is.
---@field sprite? string # A name in sprites, drawn for a ship whose body has none; empty for its shape.
---@field bullet_sprite? string # The same, for the gun's bullets and actors' volleys.
---@field radius? number # Radius of a ship.
---@field hp? number # Hit points at spawn.
---@field restitution? number # Bounciness; the greater of the ship's and the terrain's applies.
---@field friction? number # Friction; averaged with the terrain's.
---@field thrust? number # Acceleration at full stick, in units/s².
---@field drag? number # Velocity kept per 1/60 s.
---@field max_speed? number # Top speed, in units/s.
---@field turn_rate? number # How fast the heading follows the aim, in radians/s.
---@field fire_rate? number # Shots per second.
---@field bullet_speed? number # Speed of a bullet, in units/s.
---@field bullet_life_s? number # How long a bullet flies.
---@field bullet_capacity? integer # Most bullets at once; further shots are lost.
---@field damage? number # Base damage of a bullet.
---@field talent_bonus? number # Share of the base damage that each talent adds.
---@field pvp? boolean # Whether bullets hit other ships.
---@field friendly_fire? boolean # Whether friends' bullets, blasts and touches count.
---@field auto_respawn? boolean # Whether a dead ship comes back without a respawn command.
---@field respawn_s? number # Wait between a death and the respawn.
---@field shield_s? number # How long rocks, roids and bullets pass through a respawned ship.
---@field join_shield_s? number # The same for a ship that joins; cut to shield_s once it thrusts or fires. -1 gives 30 to a player who connects, and none to other ships.
---@field spawn_clearance? number # Room sought between a spawning ship and any rock or the ring.
---@field level_costs? integer[] # XP that each of the first levels costs.
---@field level_growth_percent? integer # How much more each later level costs, rounded up.
---@field level_bonus? number # Share of the base fire rate and magnet range that a level adds.

---@class OrbsConfig
---@field capacity? integer # Most orbs at once; further ones are dropped and counted.
---@field radius? number # Radius of a new orb.
---@field spawn_mult? number # Multiplier on the XP of every drop.
---@field spawn_speed? number # Speed at which a drop leaves its source.
---@field drag? number # Velocity kept per 1/60 s.
---@field snap_radius? number # An orb closer than this is collected at once.
---@field magnet_range? number # Distance within which a ship pulls orbs.
---@field magnet_speed? number # Speed of the pull, before pull_scale.
---@field pull_scale? number # Multiplier on the speed of the pull.
---@field pull_floor? number # Share of the pull that is left at the edge of the range.
---@field lock_after? number # An orb locks on once it has been pulled farther than this.
---@field lock_speed? number # First speed of a locked orb.
---@field lock_growth? number # What a locked orb's speed is multiplied by each second.
---@field lock_step_max? number # Most of the distance that a locked orb covers in a tick.
---@field magnet_chance? number # Chance that breaking a rock locks every orb onto the shooter.
---@field merge_interval_s? number # Time between nearby merge passes; at least a tick.
---@field offscreen_interval_s? number # Time between offscreen and soft cap passes; at least a tick.
---@field merge_cooldown_s? number # Age at which an orb starts to merge.
---@field cap_floor? integer # The least that the merge cap can be.
---@field cap_fraction? number # The merge cap, as a share of the lowest ship's next level.
---@field offscreen_margin? number # How far outside every view an orb counts as offscreen.
---@field offscreen_budget? integer # Most offscreen merges in one pass.
---@field offscreen_growth? number # Radius gained by an offscreen or soft cap merge.
---@field offscreen_radius_max? number # Radius at which that gain stops.
---@field view_cap? integer # Orbs in one view above which the soft cap merges them.
---@field merge_radius? number # Distance within which nearby orbs merge.
---@field merge_growth? number # Radius gained by a nearby merge.
---@field merge_radius_max? number # Radius at which that gain stops.
---@field merge_nudge? number # Speed that a nearby merge gives the survivor.

---@class TerrainConfig
---@field pieces? integer # Pieces made from the seed.
---@field floaters? integer # Floaters made from the seed.
---@field piece_radius? number # Radius of the largest piece; the smallest has half.
---@field floater_radius? number # Radius of the largest floater; the smallest has half.
---@field shapes? AddTerrain[] # More terrain for every level, in the fields of add_terrain.
---@field arena_half? number # Half the side of an arena sealed around the centre of every level; 0 for none.
---@field wall_thickness? number # Thickness of the walls of the next arena to be sealed.
---@field restitution? number # Bounciness of every piece and floater.
---@field friction? number # Friction of every piece and floater.
---@field bounce_event_speed? number # The least speed of approach that gives an event.
---@field zones? AddZone[] # Zones for every level, in the fields of add_zone.

---@class RingConfig
---@field count? integer # Roids in a whole ring; at most 16 per unit of the world's width.
---@field top? number # Upper edge of the band.
---@field height? number # Height of the band.
---@field talents? integer # Roids that hoard a talent point.
---@field radius_max? number # Radius of the largest new roid; the smallest has 1.
---@field speed? number # Speed of the ring along x.
---@field roid_hp? number # Hit points of a new roid.
---@field contact_damage? number # Damage to a ship from each roid that it touches.
---@field penalty? number # Share of damage and collected XP that a whole ring takes away.
---@field multiplier_min? number # The least that the ring multiplier can be.
---@field compress_button? boolean # Whether players can compress, in a round that has a ring.
---@field compress_cooldown_s? number # Wait after a compression before any player's button works.
---@field xp_per_roid? integer # Compressed XP that makes one roid.
---@field compress_scatter? number # How far along x from its orb a new roid may land.
---@field integrity_max? number # Integrity at which compression makes no more roids.
---@field compress_bonus? number # What each compression adds to the yield of drops.
---@field yield_max? number # The most that the yield can be.

---@class AsteroidsConfig
---@field count? integer # Rocks in a full field.
---@field radius_min? number # Radius of the smallest new rock.
---@field radius_max? number # Radius of the largest new rock.
---@field stretch? number # How far a half extent may differ from the radius, as a share.
---@field speed_min? number # Speed of the slowest new rock.
---@field speed_max? number # Speed of the fastest new rock.
---@field tumble? number # Fastest spin of a new rock, in radians/s.
---@field respawn_s? number # Wait before a rock that is gone is replaced.
---@field push? number # Speed that a hit gives, times the rock's original radius.
---@field push_radius_min? number # A smaller rock is pushed as if it had this radius.
---@field spin_scale? number # Multiplier on the spin that a hit gives.
---@field spin_max? number # Fastest spin after a hit, in radians/s.
---@field shrink? number # Share of its original size that a rock loses to a hit.
---@field scale_min? number # Share of its original size under which a rock is gone.
---@field hit_xp? integer # Base XP of the orb that a hit drops.
---@field break_orbs? integer # Orbs that a broken rock drops.
---@field break_xp? integer # Base XP of each of those.
---@field exact_rams? boolean # Whether a ram needs the ship's circle to touch a rock or a roid as it is drawn, and not just its box.
---@field ripple_life_s? number # How long a ripple shows.
---@field hit_ripple? number # Amplitude of the ripple from a hit.
---@field ram_ripple? number # Amplitude of the ripple from a ram.

---@class DebrisConfig
---@field capacity? integer # Most chunks at once; a new one replaces the oldest.
---@field per_death? integer # Chunks that a dead ship leaves.
---@field hp? number # Hit points of a chunk.
---@field life_s? number # How long a chunk lasts.
---@field radius? number # Radius of a chunk.
---@field speed? number # Speed of the fastest chunk.

---@class MapConfig
---@field file? string # The Tiled map to play on. If it is empty, rounds take the maps of map.files in turn.
---@field files? string[] # More maps to read at load, for map.file to choose among.
---@field solid? string[] # The layers that are walls. With none, the map's own names and properties say.
---@field scale? number # Units of the world to a pixel of the map.
---@field levels? string[] # What the maps compiled to. Orrery fills it in, so that a log or a dump needs no map.

---@class GameConfig
---@field chat? "off"|"team"|"all" # Whom players may speak to: nobody, only their team, or all as well.
---@field id? string # Whose matches these are. Without it, a game is known by the name of its mode's first file.
---@field buttons? integer # How many action buttons, from the first, players are offered while a mode or a subscriber listens to button events. One with an ability is always offered.
---@field title? string # What the lobby and the help call the game.
---@field help? string # Its goal and how to play, which a newcomer reads.
---@field death_message? string # What a player who has died reads; empty for the client's own words.
---@field victory_message? string # The same, for one who has won a round.
---@field defeat_message? string # The same, for one who has lost it.
---@field panels? string[] # The parts of the HUD to show, of health, level, score, scores, kills, deaths, abilities, effects, minimap, clock, teams, feed and ring; or none. With an empty list, the client chooses.
---@field button_names? string[] # What the action buttons are called, from the first, while they have no ability.
---@field team_names? string[] # What the teams are called, from team 1.
---@field music? string # A name in sounds, which plays in a loop; empty for none.
---@field background? string # A name in sprites, which is repeated in place of the stars; empty for none.
---@field background_color? integer[] # Red, green and blue in place of the stars; empty for none.
---@field safe_zone? string # The name of a visible zone, all round which clients draw a storm; empty for none.
---@field manifest? string # The hash of the list of the game's files. Orrery fills it in, so that a replay finds them.

---@class BodiesConfig
---@field move? "thrust"|"walk"|"drive" # How the stick moves it.
---@field radius? number # Radius; -1 for ship.radius.
---@field hp? number # Hit points at spawn; -1 for ship.hp.
---@field max_speed? number # Top speed, in units/s; -1 for ship.max_speed.
---@field thrust? number # Acceleration at full stick, unless it walks; -1 for ship.thrust.
---@field drag? number # Velocity kept per 1/60 s, unless it walks; -1 for ship.drag.
---@field turn_rate? number # How fast it turns, in radians/s; -1 for ship.turn_rate.
---@field grip? number # If it drives, the share of its sideways speed that it loses each second.
---@field restitution? number # Bounciness; -1 for ship.restitution.
---@field friction? number # Friction against terrain; -1 for ship.friction.
---@field solid? boolean # Whether it collides with other solid ships and with actors that roll.
---@field mass? number # Its mass in those collisions.
---@field weapon? string # What the fire button uses: a name in abilities, default for the gun, or empty for nothing.
---@field ability1? string # What action button 1 uses: a name in abilities, or empty for nothing.
---@field ability2? string # What action button 2 uses: a name in abilities, or empty for nothing.
---@field ability3? string # What action button 3 uses: a name in abilities, or empty for nothing.
---@field ability4? string # What action button 4 uses: a name in abilities, or empty for nothing.
---@field fire_rate? number # The gun's shots per second; -1 for ship.fire_rate.
---@field bullet_speed? number # Speed of the gun's bullets; -1 for ship.bullet_speed.
---@field bullet_life_s? number # How long they fly; -1 for ship.bullet_life_s.
---@field damage? number # Their base damage; -1 for ship.damage.
---@field shape? "auto"|"ship"|"walker"|"car" # How it is drawn; auto goes by its move. It always collides as a circle.
---@field sprite? string # A name in sprites, drawn in place of its shape; empty for ship.sprite.

---@class AbilitiesConfig
---@field cooldown_s? number # Time between uses; at least a tick.
---@field magazine? integer # Uses between reloads; 0 for no limit.
---@field reload_s? number # Time from the use that empties the magazine until it is full.
---@field ammo? string # A pool, of which each use by a ship takes one; empty for none. give_ammo fills it.
---@field shots? integer # Shots in each use.
---@field spread? number # The arc that they fill evenly, in radians.
---@field jitter? number # How far each may stray to either side, in radians.
---@field bullet_speed? number # Speed of a shot, in units/s; -1 for ship.bullet_speed.
---@field bullet_life_s? number # How long it flies; -1 for ship.bullet_life_s.
---@field bullet_radius? number # Its radius against ships, actors and debris.
---@field pierce? integer # How many ships and actors it hits and flies on through.
---@field bounces? integer # How many times it rebounds from cover.
---@field homing? number # How fast it turns towards the nearest thing that it can hurt, in radians/s.
---@field blast_radius? number # Radius of the blast where it ends.
---@field reach? number # How far a strike reaches from its user's centre; 0 for no strike.
---@field arc? number # The width of the strike, in radians.
---@field dash_speed? number # Speed of a dash, in units/s; 0 for no dash.
---@field dash_s? number # How long the dash lasts.
---@field self_effect? string # A name in effects, which its user gets; empty for none.
---@field damage? number # Base damage of each hit; -1 for ship.damage if it has shots, and else 0.
---@field knockback? number # Speed that a hit adds to its target; below 0, it pulls.
---@field effect? string # A name in effects, which a hit gives its target; empty for none.
---@field label? string # What players see it called; empty for its name.
---@field color? integer[] # Red, green and blue of its shots and strikes.
---@field sprite? string # A name in sprites, drawn for its shots and strikes; empty for none.

---@class EffectsConfig
---@field seconds? number # How long it lasts; at least a tick.
---@field speed? number # Multiplier on its bearer's speed.
---@field damage? number # Multiplier on the damage that its bearer does.
---@field fire_rate? number # Multiplier on the rate of its bearer's weapon.
---@field hp_per_s? number # Hit points that it adds each second; below 0, it hurts.
---@field shield? boolean # Whether it shields its bearer.
---@field color? integer[] # Red, green and blue of the mark on its bearer.

---@class ActorsConfig
---@field radius? number # Radius.
---@field hp? number # Hit points of a new one. With 0, the default for one that rolls, it takes no damage.
---@field move? "still"|"drift"|"chase"|"goal"|"roll" # Where it wants to go.
---@field speed? number # Speed of a chase, or towards a goal, in units/s.
---@field agility? number # How fast it takes up its wanted velocity: the share of the gap closed each second.
---@field keep_away? number # The distance that it keeps from the ship that it chases, or from its goal.
---@field mass? number # Mass of one that rolls.
---@field drag? number # Velocity that one that rolls keeps per 1/60 s.
---@field restitution? number # Bounciness of one that rolls; the greater of two that meet applies.
---@field blocked? boolean # Whether terrain stops it. One that chases or has a goal then finds its way round.
---@field sight? number # It sleeps until it sees a hostile ship this near, or is hurt. With 0, it never sleeps.
---@field collectable? boolean # Whether it goes when a ship touches it. Nothing then damages or pushes it.
---@field contact_damage? number # Damage to a hostile ship that it touches.
---@field contact_interval_s? number # Time between its touches; at least a tick.
---@field xp? integer # XP that it drops, before orbs.spawn_mult.
---@field fire_rate? number # Volleys per second at a ship in range; at most one a tick.
---@field shots? integer # Bullets in a volley.
---@field spread? number # The arc that a volley fills, in radians.
---@field damage? number # Damage of each bullet.
---@field bullet_speed? number # Speed of its bullets, in units/s.
---@field bullet_life_s? number # How long they fly. With their speed, this gives its range.
---@field weapon? string # A name in abilities, which it uses in place of its volley; empty for none.
---@field shape? "circle"|"square"|"triangle"|"diamond"|"hexagon"|"star" # How it is drawn. It always collides as a circle.
---@field sprite? string # A name in sprites, drawn in place of its shape; empty for none.
---@field color? integer[] # Red, green and blue.
---@field health_bar? boolean # Whether a wounded one shows its health.

---@class EmittersConfig
---@field event? "none"|"pickup"|"hit"|"death"|"asteroid_broken"|"roid_broken"|"compress"|"ram"|"bounce"|"merge"|"level_up"|"talent"|"respawn"|"actor_spawned"|"actor_died"|"touch"|"blast"|"bump" # The event that sets it off, besides `emit`.
---@field count? integer # Particles in a burst.
---@field color? integer[] # Red, green and blue.
---@field alpha? number # Opacity at launch.
---@field size_min? number # Size of the smallest particle.
---@field size_max? number # Size of the largest particle.
---@field life_min_s? number # Life of the briefest particle.
---@field life_max_s? number # Life of the longest-lived particle.
---@field speed_min? number # Speed of the slowest particle, in three dimensions.
---@field speed_max? number # Speed of the fastest particle, in three dimensions.
---@field angle? number # Direction in the plane, in radians.
---@field angle_variation? number # How far either side of the angle a particle may leave.
---@field elevation? number # Direction out of the plane, towards the viewer.
---@field elevation_variation? number # How far either side of the elevation a particle may leave.
---@field spread_min? number # Least angle from the axis; π at most is used.
---@field spread_max? number # Greatest angle from the axis. Above 0, it replaces both variations.
---@field along_normal? boolean # Whether the axis is the event's surface normal, where it has one.

---@class SpritesConfig
---@field file? string # A PNG, or the JSON of a sheet as Aseprite exports it.
---@field frame_width? integer # Pixels across each frame of a strip or a grid; 0 for the whole width.
---@field frame_height? integer # Pixels down each frame; 0 for the whole height, or for squares if the animations need more rows.
---@field idle? integer[] # The first and the last frame, from 1, that it shows at rest. With no animation given, it shows them all.
---@field move? integer[] # The first and the last frame, from 1, that it shows while it moves.
---@field attack? integer[] # The first and the last frame, from 1, that it shows once when it uses an ability.
---@field hurt? integer[] # The first and the last frame, from 1, that it shows once when it is hurt.
---@field die? integer[] # The first and the last frame, from 1, that it shows once when it dies.
---@field tag? string # A tag of the sheet, to be its only animation.
---@field fps? number # Frames a second; 0 for the sheet's own durations, or else 10.
---@field facing? "auto"|"turn"|"flip"|"upright" # How it follows the heading. auto flips what walks, and turns the rest.
---@field angle? number # The way that the image points, in radians clockwise from the right.
---@field size? number # The width of a frame in the world; 0 fits it to what it is drawn for.
---@field anchor_x? number # The point of a frame that is at the thing's centre, from 0 at the left to 1 at the right.
---@field anchor_y? number # The same, from 0 at the top to 1 at the bottom.
---@field smooth? boolean # Whether its pixels are blended when it is enlarged. Pixel art stays sharp without.

---@class SoundsConfig
---@field file? string # A WAV or an Ogg Vorbis file.
---@field event? "none"|"use"|"hit"|"death"|"respawn"|"pickup"|"level_up"|"actor_spawned"|"actor_died"|"touch"|"blast"|"bump"|"bounce"|"enter"|"exit"|"button"|"round_start"|"round_over"|"announce"|"choice"|"join"|"leave"|"ram"|"asteroid_broken"|"roid_broken"|"talent"|"compress"|"merge" # The event that sets it off, besides `sound`.
---@field ability? string # Only for this name in abilities, or default for the gun; empty for any.
---@field type? string # Only for this name in actors; empty for any.
---@field own? boolean # Whether only the player whose ship the event names hears it.
---@field volume? number # Its loudness.
---@field pitch_variation? number # The share by which its pitch may differ each time.
---@field range? number # How far off it fades to nothing; 0 for the width of the view.

---@class Config
---@field world? WorldConfig
---@field ship? ShipConfig
---@field orbs? OrbsConfig
---@field terrain? TerrainConfig
---@field ring? RingConfig
---@field asteroids? AsteroidsConfig
---@field debris? DebrisConfig
---@field map? MapConfig
---@field game? GameConfig
---@field bodies? table<string, BodiesConfig>
---@field abilities? table<string, AbilitiesConfig>
---@field effects? table<string, EffectsConfig>
---@field actors? table<string, ActorsConfig>
---@field emitters? table<string, EmittersConfig>
---@field sprites? table<string, SpritesConfig>
---@field sounds? table<string, SoundsConfig>

---Tunables, which outrank the built-in defaults.
---@type Config
config = {}
