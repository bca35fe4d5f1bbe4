extends SceneTree
## Plays the kit's example for godot.test.mjs, which does to the server what this prints.

const PATIENCE_MS := 40_000

var game: Control = load("res://example.tscn").instantiate()
var client: OrreryClient = game.get_node("Client")
var picture: OrreryPicture = game.get_node("Picture")
var heard := {}  # The arguments of each signal, for each time that it came.


func _initialize() -> void:
	Engine.max_fps = 30
	RenderingServer.render_loop_enabled = false  # It is slow without a GPU, so only `shows` paints.
	for each: Signal in [client.joined, client.dropped, client.closed, client.entity_entered, client.entity_left,
			client.event_happened, client.line_heard, client.question_changed, picture.sounded]:
		heard[each.get_name()] = []
		each.connect(func(a: Variant, b: Variant = null) -> void: heard[each.get_name()].append([a, b]))
	root.add_child(game)
	await answer_and_talk()
	await fly_and_fire()
	await survive_a_restart()
	await come_back_as_the_same_guest()
	await be_refused()
	print("played")
	quit()


func until(what: String, check: Callable) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MS
	while not check.call():
		if Time.get_ticks_msec() > deadline:
			printerr("Gave up waiting until %s. The last to close: %s" % [what, heard.closed.slice(-1)])
			quit(1)
		await process_frame


## Waits for a signal whose first two arguments pass a check, and forgets those that have come.
func signalled(name: String, check: Callable) -> void:
	await until(name, func() -> bool: return heard[name].any(check.callv))
	heard[name].clear()


func press(key: Key, down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = down
	Input.parse_input_event(event)


func shows(what: String, entity: Dictionary, dx: float, colour: Color) -> void:
	if DisplayServer.get_name() == "headless":
		return
	await until("the screen shows " + what, func() -> bool:
		RenderingServer.force_draw()
		var at := picture.world_transform * Vector2(entity.x + dx, entity.y)
		var pixel := root.get_texture().get_image().get_pixelv(at)
		return Vector3(pixel.r - colour.r, pixel.g - colour.g, pixel.b - colour.b).length() < 0.4)


func answer_and_talk() -> void:
	await signalled("question_changed", func(text, choices): return text == "Visit 1" and choices == ["cat", "rat"])
	game.get_node("Hud/Question").get_child(1).pressed.emit()
	var is_rat := func(entity, _none): return entity.kind == OrreryCore.ACTOR and entity.type == "rat"
	await signalled("question_changed", func(_text, choices): return choices.is_empty())
	await until("a rat enters", func() -> bool: return heard.entity_entered.any(is_rat.callv))
	await shows("the rat's stamp", client.view.entities.filter(is_rat.bind(null))[0], 0, Color.YELLOW)
	client.say("Shoo, [b]é鼠")
	await signalled("line_heard", func(line, _none): return line.name == "Godot" and line.text == "Shoo, [b]é鼠")
	await signalled("entity_left", is_rat)
	await until("the art is decoded", func() -> bool: return picture.assets.size() == 2 and null not in picture.assets)
	await shows("the sprite's left", client.view.ship, -30, Color.RED)
	await shows("the sprite's right", client.view.ship, 30, Color.BLUE)


func fly_and_fire() -> void:
	var start: float = client.view.ship.x
	var key := KEY_D if start < client.view.world_width / 2 else KEY_A
	press(key, true)
	await until("the server has moved the ship", func() -> bool: return absf(client.status.confirmed.x - start) > 50)
	press(key, false)
	var marker: Node2D = game.get_node("World").get_child(0)
	await until("the game's own scene keeps up", func() -> bool:
		return client.view.predicted and absf(marker.position.x - client.view.ship.x) < 0.01)
	press(KEY_SPACE, true)
	var is_shot := func(entity, _none): return entity.kind == OrreryCore.BULLET and entity.id != 0
	await signalled("entity_entered", is_shot)
	await signalled("sounded", func(player, _none): return absf(player.stream.get_length() - 0.125) < 0.01 if player else false)
	press(KEY_SPACE, false)
	await signalled("entity_left", is_shot)


func survive_a_restart() -> void:
	var ship: int = client.status.ship
	heard.joined.clear()
	print("stop")
	await signalled("dropped", func(message, _none): return message != "")
	print("start")
	await signalled("joined", func(again, _none): return again == ship)
	await fly_and_fire()


func come_back_as_the_same_guest() -> void:
	var other := OrreryClient.new()
	other.address = client.address
	root.add_child(other)
	await until("a second client is another guest", func() -> bool: return other.view.get("question") == "Visit 1")
	var id: int = other.status.ship
	await signalled("event_happened", func(event, fields): return event == "join" and fields.ship == id)
	other.free()
	await signalled("event_happened", func(event, fields): return event == "leave" and fields.ship == id)
	other = OrreryClient.new()
	other.address = client.address
	var scene := Node2D.new()
	var its_picture := OrreryPicture.new()
	its_picture.client = other
	scene.add_child(other)
	scene.add_child(its_picture)
	root.add_child(scene)
	await until("a third is that guest again", func() -> bool: return other.view.get("question") == "Visit 2")
	await until("a picture in a 2D scene fills the window", func() -> bool: return its_picture.size == picture.size)
	scene.free()


func be_refused() -> void:
	print("kick %d" % client.status.ship)
	await signalled("closed", func(code, message): return code == "kicked" and "Out you go" in message)
	await until("no scene is left", func() -> bool: return game.get_node("World").get_child_count() == 0)
	client.room = "No Such Room"
	client.join({existing = true})
	await signalled("closed", func(code, _message): return code == "no_room")
	client.join({password = "x".repeat(5000)})
	await signalled("closed", func(code, _message): return code == "bad_hello")
