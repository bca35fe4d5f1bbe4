class_name OrreryClient
extends Node
## Plays in a room of an Orrery server, and comes back to the same ship after a drop.
##
## The view, its entities and the status are Dictionaries with the members of orrery_client.h, which is in this folder.

## For each welcome: the first, and those after a drop.
signal joined(ship: int)
## The connection was lost, and the client is trying again.
signal dropped(message: String)
## The client has stopped trying, as it does at once if it has never got in. The code is the server's, or "lost", "bad_hello" or "left".
signal closed(code: String, message: String)
## The Dictionary is kept up to date until the entity leaves. Its [code]kind[/code] is a constant such as
## [code]OrreryCore.ACTOR[/code], and its [code]type[/code] an actor's type, a ship's body, a shot's ability or a zone's name.
signal entity_entered(entity: Dictionary)
## It has gone from the world, or only from the view.
signal entity_left(entity: Dictionary)
signal event_happened(event: String, fields: Dictionary)
## A line of chat, with its [code]name[/code] and [code]text[/code]. Never show those as BBCode.
signal line_heard(line: Dictionary)
## A directing program's message, or the server's reason for refusing a request.
signal noticed(text: String, refusal: bool)
## Answer with [method choose]. There are no choices once the question has gone.
signal question_changed(question: String, choices: Array)
## After all the other signals of a frame.
signal framed(view: Dictionary)

const Socket := preload("socket.gd")
const SILENCE_MAX_S := 8.0
const RETRY_FIRST_S := 0.25
const RETRY_LONGEST_S := 4.0
const LEAVING_MAX_S := 0.5
const GUESTS_MAX := 64

## HOST:PORT for TCP, or a WebSocket's address, such as wss://example.com/ws.
@export var address := "127.0.0.1:7777"
@export var player_name := ""
## Empty for the server's first.
@export var room := ""
@export var spectate := false
## Join as soon as the node is ready.
@export var autojoin := true

## Each function of orrery_client.h is a method of this, without its prefix and its first parameter.
var core := OrreryCore.new()
## Empty until the first has come. It stays as it was during a drop.
var view := {}
var status: Dictionary:
	get:
		return core.read_status()

var _socket: Socket
var _address := ""  # Empty unless the client is in a room, or is trying to be.
var _silence_s := 0.0
var _retry_at_s := 0.0
var _attempts := 0
var _welcomes := 0
var _question := [0, []]
var _entities := {}
var _guest_path := ""


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -1


func _ready() -> void:
	if autojoin:
		join.call_deferred()


func _exit_tree() -> void:
	leave()


## The options are those of orrc_options, such as [code]{password = "secret"}[/code].
func join(options := {}) -> void:
	leave()
	var hello := options.merged({name = player_name, room = room, spectate = spectate})
	hello.unframed = Socket.is_web(address)
	_guest_path = "" if hello.spectate or hello.has("guest") else _claim_guest()
	if FileAccess.file_exists(_guest_path):
		hello.guest = FileAccess.get_file_as_string(_guest_path).strip_edges()
	if not address or not core.create(hello):
		closed.emit("bad_hello", "The address is empty, or a name or a secret is too long.")
		return
	_address = address
	_retry_at_s = 0
	_attempts = 0
	_welcomes = 0


## Frees the ship at once.
func leave() -> void:
	if not _address:
		return
	if _socket and status.joined and status.ship != 0:
		core.leave()
		_flush()
		# To close with bytes unread resets a socket, which could overtake the message. So the server hangs up first.
		var until_s := _now_s() + LEAVING_MAX_S
		while not _socket.ended and _now_s() < until_s:
			_socket.read()
			OS.delay_msec(1)
	_close("left", "You have left.")


## Holds until the next. The aim is in radians, and the buttons are bits such as [code]OrreryCore.FIRE[/code].
func steer(move: Vector2, aim: float, buttons := 0) -> void:
	core.steer({move_x = move.x, move_y = move.y, aim = aim, buttons = buttons}, _now_s())
	_flush()


## False if the line is too long.
func say(text: String, to_team := false) -> bool:
	return core.say(text, to_team)


## Answers the question. The first choice is 1.
func choose(choice: int) -> void:
	core.choose(choice)


func _process(delta: float) -> void:
	if _address and not _socket and _now_s() >= _retry_at_s:
		_socket = Socket.new(_address)
		_silence_s = 0
	if _socket:
		# If it is the game that stalled, the server has had no ping to answer.
		_silence_s += minf(delta / maxf(Engine.time_scale, 0.001), 1)
		_read()
	if _socket:
		_take_frame()
		_flush()


func _read() -> void:
	var was_open := _socket.open
	var pieces := _socket.read()
	if _socket.open and not was_open:
		core.connect_to_server()
	for bytes in pieces:
		_silence_s = 0
		if not core.receive(bytes, _now_s()):
			_fail(status.error_code, status.error_message, status.retry)
			return
	if pieces and status.welcomes > _welcomes:
		_welcomes = status.welcomes
		_attempts = 0
		_keep_guest()
		joined.emit(status.ship)
	elif _socket.ended or _silence_s > SILENCE_MAX_S:
		_fail("lost", "The server at %s cannot be reached." % _address, true)


func _flush() -> void:
	while _socket:
		var sent := _socket.write(core.output())
		if sent == 0:
			break
		core.sent(sent)


## A handler may leave, or join anew, and the rest of the frame is then dropped.
func _take_frame() -> void:
	var next: Variant = core.frame(_now_s())
	if next == null:
		return
	view = next
	var socket := _socket
	for entity: Dictionary in next.left:
		if socket == _socket and _entities.erase(entity.serial):
			entity_left.emit(entity)
	for entity: Dictionary in next.entered:
		if socket == _socket:
			_entities[entity.serial] = entity
			entity_entered.emit(entity)
	next.entities = _entities.values()
	var news: Array[Callable] = []
	for event: Dictionary in next.events:
		var fields := {scores = event.scores} if event.scores else {}
		for field: Dictionary in event.fields:
			fields[field.key] = field.text if field.is_text else field.number
		news.append(emit_signal.bind("event_happened", event.name, fields))
	for line: Dictionary in next.lines:
		news.append(emit_signal.bind("line_heard", line))
	for notice: Dictionary in next.notices:
		news.append(emit_signal.bind("noticed", notice.text, notice.refusal))
	if _question != [next.question_id if next.choices else 0, next.choices]:
		_question = [next.question_id if next.choices else 0, next.choices]
		news.append(emit_signal.bind("question_changed", next.question, next.choices))
	news.append(emit_signal.bind("framed", next))
	for item in news:
		if socket == _socket:
			item.call()


## Somebody who never got in is told at once; only a stay that has begun is kept up.
func _fail(code: String, message: String, retry: bool) -> void:
	if not retry or _welcomes == 0:
		_close(code, message)
		return
	_socket = null
	core.disconnect_from_server()
	# Spread out, so that a restarted server does not get everybody back in one instant.
	_retry_at_s = _now_s() + minf(RETRY_LONGEST_S, RETRY_FIRST_S * 2.0 ** _attempts) * randf_range(0.5, 1)
	_attempts += 1
	if _attempts == 1:
		dropped.emit(message)


func _close(code: String, message: String) -> void:
	var gone := _entities.values()
	var asked: bool = not _question[1].is_empty()
	_entities = {}
	_question = [0, []]
	_socket = null
	_address = ""
	view = {}
	core.disconnect_from_server()
	for entity: Dictionary in gone:
		entity_left.emit(entity)
	if asked:
		question_changed.emit("", [])
	closed.emit(code, message)


## Clients that play at once must be different guests, so each takes the first file that no other has locked.
func _claim_guest() -> String:
	var folder := ProjectSettings.globalize_path("user://orrery-guests")
	DirAccess.make_dir_recursive_absolute(folder)
	FileAccess.set_unix_permissions(folder, 0x1c0)  # 0700
	for number in GUESTS_MAX:
		var path := folder.path_join("%s-%d" % [address.md5_text(), number])
		if core.lock(path + ".lock"):
			return path
	return ""


func _keep_guest() -> void:
	var token: String = status.guest
	if not token or not _guest_path:
		return
	if FileAccess.file_exists(_guest_path) and FileAccess.get_file_as_string(_guest_path) == token:
		return
	var file := FileAccess.open(_guest_path, FileAccess.WRITE)
	if not file or not file.store_string(token):
		push_error("Cannot keep the guest's token in %s, so the next run will be a newcomer." % _guest_path)


func _now_s() -> float:
	return Time.get_ticks_usec() / 1e6
