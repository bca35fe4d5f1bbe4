extends Control
## W, A, S and D move, the mouse aims and fires, the other keys of BUTTONS act, and Enter chats.
## From a shell, an address may follow: godot -- example.com:7777

## Scenes of this game's own, by an entity's type or else by its kind. Add your own, such as "rat".
const SCENES := {OrreryCore.SHIP: preload("marker.tscn")}
const BUTTONS := {
	KEY_SPACE: OrreryCore.FIRE,
	KEY_C: OrreryCore.COMPRESS,
	KEY_E: OrreryCore.ACTION_1,
	KEY_Q: OrreryCore.ACTION_2,
	KEY_R: OrreryCore.ACTION_3,
	KEY_F: OrreryCore.ACTION_4,
}

@onready var client: OrreryClient = $Client
@onready var picture: OrreryPicture = $Picture
@onready var chat: LineEdit = $Hud/Chat


func _ready() -> void:
	for address in OS.get_cmdline_user_args():
		client.address = address
	client.entity_entered.connect(_add_scene)
	client.entity_left.connect(_remove_scene)
	client.framed.connect(_show)
	client.question_changed.connect(_ask)
	client.line_heard.connect(func(line: Dictionary) -> void: _print("%s: %s" % [line.name, line.text]))
	client.noticed.connect(_print.unbind(1))
	client.dropped.connect($Hud/Figures.set_text)
	client.closed.connect(func(_code: String, message: String) -> void: $Hud/Figures.text = message)
	chat.text_submitted.connect(_say)


func _process(_delta: float) -> void:
	if not client.view or not client.view.ship:
		return
	var buttons := OrreryCore.FIRE if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT) else 0
	for key: Key in BUTTONS:
		buttons |= BUTTONS[key] * _held(key)
	var aim := picture.get_world_mouse_position() - Vector2(client.view.ship.x, client.view.ship.y)
	client.steer(Vector2(_held(KEY_D) - _held(KEY_A), _held(KEY_S) - _held(KEY_W)), aim.angle(), buttons)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.keycode == KEY_ENTER:
		chat.show()
		chat.grab_focus()


func _held(key: Key) -> int:
	return int(Input.is_physical_key_pressed(key) and not chat.visible)


func _add_scene(entity: Dictionary) -> void:
	var scene: PackedScene = SCENES.get(entity.type, SCENES.get(entity.kind))
	if scene:
		entity.node = scene.instantiate()
		entity.node.set_meta("entity", entity)
		$World.add_child(entity.node)


func _remove_scene(entity: Dictionary) -> void:
	if entity.has("node"):
		entity.node.queue_free()


func _show(view: Dictionary) -> void:
	$World.transform = picture.world_transform
	for node: Node2D in $World.get_children():
		var entity: Dictionary = node.get_meta("entity")
		node.position = Vector2(entity.x, entity.y)
		node.rotation = entity.heading
		node.visible = entity.alive or entity.kind != OrreryCore.SHIP
	var figures := ["Score %d, health %d" % [view.score, view.ship.hp if view.ship else 0]]
	for label: Dictionary in view.labels:
		figures.append(label.text)
	$Hud/Figures.text = "\n".join(figures + view.banners)


func _ask(question: String, choices: Array) -> void:
	for old in $Hud/Question.get_children():
		old.queue_free()
	for index in choices.size():
		var button := Button.new()
		button.text = "%s: %s" % [question, choices[index]]
		button.focus_mode = FOCUS_NONE
		button.pressed.connect(client.choose.bind(index + 1))
		$Hud/Question.add_child(button)


func _say(text: String) -> void:
	if text and not client.say(text):
		return
	chat.clear()
	chat.hide()


func _print(text: String) -> void:
	$Hud/Lines.text = "\n".join(($Hud/Lines.text + "\n" + text).split("\n").slice(-6))
