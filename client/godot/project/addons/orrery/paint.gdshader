// Paints the triangles of an OrreryLayer. A brush's number is added to U, and is 0 for Godot's own text.
// Light is a colour with no opacity, so glows need no second material.
shader_type canvas_item;
render_mode blend_premul_alpha, unshaded;

const int DISC = 8, GLOW = 16, IMAGE = 32768, SHARP = 65536, SILHOUETTE = 131072;

varying flat int brush;
varying vec4 paint;

void vertex() {
	brush = UV.x >= float(IMAGE) ? int(UV.x) / IMAGE * IMAGE : int(round(UV.x / float(DISC))) * DISC;
	UV.x -= float(brush);
	paint = COLOR;
}

void fragment() {
	vec4 tint = vec4(paint.rgb * paint.a, paint.a);
	float pixel = max(max(length(dFdx(UV)), length(dFdy(UV))), 1e-5);
	vec4 texel = textureLod(TEXTURE, ((brush & SHARP) != 0 ? floor(UV) + 0.5 : UV) * TEXTURE_PIXEL_SIZE, 0.0);
	if (brush == DISC) {
		COLOR = tint * clamp((1.0 - length(UV)) / pixel + 0.5, 0.0, 1.0);
	} else if (brush == GLOW) {
		COLOR = vec4(tint.rgb * pow(max(1.0 - length(UV), 0.0), 2.2), 0.0);
	} else if (brush >= IMAGE) {
		COLOR = (brush & SILHOUETTE) != 0 ? tint * texel.a : tint * texel;
	} else {
		COLOR.rgb *= COLOR.a;
	}
}
