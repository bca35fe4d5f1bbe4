class_name OrreryLayer
extends Control
## Paints one list of an [OrreryPicture]: its world, its minimap or a stamp.

## Text is scaled from one size, as each size has its own glyphs to make.
const FONT_SIZE := 24

var _batches := []
var _images := []
var _stamps := []


func _init() -> void:
	material = ShaderMaterial.new()
	material.shader = preload("paint.gdshader")
	texture_filter = TEXTURE_FILTER_LINEAR
	mouse_filter = MOUSE_FILTER_IGNORE
	clip_contents = true


func paint(mesh: Dictionary, images: Array, stamps: Array) -> void:
	size = Vector2(mesh.width, mesh.height)
	_batches = mesh.batches
	_images = images
	_stamps = stamps
	queue_redraw()


func _draw() -> void:
	for batch: Dictionary in _batches:
		if batch.has("text"):
			_draw_text(batch)
			continue
		var texture: Texture2D = null if batch.image < 0 else (_stamps if batch.of_stamp else _images)[batch.image]
		RenderingServer.canvas_item_add_triangle_array(
			get_canvas_item(), [], batch.points, batch.colors, batch.uvs, [], [], texture.get_rid() if texture else RID())


func _draw_text(batch: Dictionary) -> void:
	var font := get_theme_default_font()
	var width := font.get_string_size(batch.text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE).x
	var start := Vector2(-width, font.get_ascent(FONT_SIZE) - font.get_descent(FONT_SIZE)) / 2
	var edge := roundi(2 * batch.stroke_width * FONT_SIZE / maxf(batch.size, 1))
	draw_set_transform(Vector2(batch.x, batch.y), 0, Vector2.ONE * batch.size / FONT_SIZE)
	draw_string_outline(font, start, batch.text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE, edge, Color.hex(batch.stroke))
	draw_string(font, start, batch.text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE, Color.hex(batch.fill))
	draw_set_transform(Vector2.ZERO)
