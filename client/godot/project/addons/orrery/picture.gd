class_name OrreryPicture
extends Control
## Paints a game as Orrery's own clients do, with its sprites and tiles, and plays its sounds.
##
## A client may have one picture. Under a [Node2D] it fills the window, and elsewhere it is sized as any control is.
## Put scenes of your own under a [Node2D] whose transform is [member world_transform].

## A sound of the game has started.
signal sounded(player: AudioStreamPlayer2D)

@export var client: OrreryClient
## The longer side of the minimap in the bottom right corner, or 0 for none.
@export var minimap_size := 180.0
## Never shake the screen.
@export var calm := false
@export var hitboxes := false
@export var bus := &"Master"

## From the game's world to this control.
var world_transform := Transform2D.IDENTITY
## The game's files by their numbers: each is a [Texture2D], an [AudioStream] or null.
var assets := []

var _world := OrreryLayer.new()
var _minimap := OrreryLayer.new()
var _panel := ColorRect.new()
var _stamp_holder := Node.new()
var _music := AudioStreamPlayer.new()
var _decoded := {}
var _stamps := []
var _asset_revision := -1
var _stamp_revision := -1


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	mouse_filter = MOUSE_FILTER_IGNORE
	_panel.mouse_filter = MOUSE_FILTER_IGNORE
	_panel.color = Color(0.02, 0.03, 0.08, 0.8)
	_panel.add_child(_minimap)
	for child: Node in [_world, _panel, _stamp_holder, _music]:
		add_child(child, false, INTERNAL_MODE_FRONT)


func _ready() -> void:
	assert(client, "An OrreryPicture needs its client to be set.")
	client.framed.connect(_paint)
	client.closed.connect(_music.stop.unbind(2))


## Where the mouse is in the game's world.
func get_world_mouse_position() -> Vector2:
	return world_transform.affine_inverse() * get_local_mouse_position()


func _paint(_view: Dictionary) -> void:
	if not is_inside_tree():
		return
	if get_parent() is Node2D:  # Which gives anchors nothing to hold to.
		size = get_viewport_rect().size
	var core := client.core
	var data: Dictionary = core.picture_draw(
		{width = size.x, height = size.y, minimap_size = minimap_size, calm = calm, hitboxes = hitboxes})
	var zoom: float = data.camera.zoom
	world_transform = Transform2D(0, Vector2(zoom, zoom), 0, size / 2 - Vector2(data.camera.x, data.camera.y) * zoom)
	if data.asset_revision != _asset_revision:
		_asset_revision = data.asset_revision
		_decode_assets(data.assets)
	_paint_stamps(data.stamp_revision)
	_world.paint(data.world, assets, _stamps)
	_minimap.paint(data.minimap, assets, _stamps)
	_panel.visible = minimap_size > 0
	_panel.size = _minimap.size
	_panel.position = size - _panel.size - Vector2(12, 12)
	for voice: Dictionary in data.voices:
		_play(voice)
	_loop(data.music)
	var wanted: Variant = core.wanted_file()
	while wanted:
		core.download_file(wanted.hash)
		wanted = core.wanted_file()


func _decode_assets(listed: Array) -> void:
	var before := _decoded
	_decoded = {}
	assets = []
	for asset: Dictionary in listed:
		if asset.kind != OrreryCore.NO_MEDIA and not _decoded.has(asset.hash):
			_decoded[asset.hash] = before[asset.hash] if before.has(asset.hash) else _decode(asset.kind, assets.size())
		assets.append(_decoded.get(asset.hash))
		if assets.back():
			client.core.picture_ready(asset.hash)


func _decode(kind: int, number: int) -> Resource:
	var bytes: PackedByteArray = client.core.picture_asset(number)
	if kind == OrreryCore.SOUND:
		if bytes.slice(0, 4).get_string_from_ascii() == "RIFF":
			return AudioStreamWAV.load_from_buffer(bytes)
		return AudioStreamOggVorbis.load_from_buffer(bytes)
	var image := Image.new()
	if image.load_png_from_buffer(bytes) != OK:
		return null
	image.convert(Image.FORMAT_RGBA8)
	image.premultiply_alpha()
	return ImageTexture.create_from_image(image)


func _paint_stamps(revision: int) -> void:
	if revision != _stamp_revision:
		_stamp_revision = revision
		_stamps = []
		for old in _stamp_holder.get_children():
			old.queue_free()
	var mesh: Variant = client.core.picture_stamp(_stamps.size())
	while mesh:
		var viewport := SubViewport.new()
		viewport.size = Vector2i(mesh.width, mesh.height)
		viewport.transparent_bg = true
		viewport.disable_3d = true
		viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
		var layer := OrreryLayer.new()
		viewport.add_child(layer)
		_stamp_holder.add_child(viewport)
		layer.paint(mesh, assets, [])
		_stamps.append(viewport.get_texture())
		mesh = client.core.picture_stamp(_stamps.size())


## Godot pans a sound by where it is on the screen, and gives each ear half of one in the middle.
func _play(voice: Dictionary) -> void:
	var player := AudioStreamPlayer2D.new()
	player.stream = assets[voice.asset]
	player.volume_linear = 2 * voice.gain
	player.pitch_scale = voice.rate
	player.bus = bus
	player.attenuation = 0
	player.max_distance = 1e9
	player.top_level = true
	player.position = get_canvas_transform().affine_inverse() * (get_viewport_rect().size * Vector2(0.5 + voice.pan, 0.5))
	player.panning_strength = 2
	player.finished.connect(player.queue_free)
	add_child(player, false, INTERNAL_MODE_BACK)
	player.play()
	sounded.emit(player)


func _loop(music: Dictionary) -> void:
	var stream: AudioStream = assets[music.asset] if music.gain > 0 and music.asset < assets.size() else null
	_music.volume_linear = music.gain
	_music.bus = bus
	if not stream:
		_music.stop()
	elif not _music.playing or _music.stream.get_meta("source") != stream:
		_music.stream = stream.duplicate()
		_music.stream.set_meta("source", stream)
		if stream is AudioStreamWAV:
			_music.stream.loop_end = roundi(stream.get_length() * stream.mix_rate)
			_music.stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
		else:
			_music.stream.loop = true
		_music.play()
