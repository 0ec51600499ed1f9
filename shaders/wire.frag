#version 330 core
// Writes an unlit colour, or with MASK defined, a coverage mask.

in vec4 tint;
in vec2 texel;

uniform sampler2D picture;
uniform float alpha_cutoff;

out vec4 result;

void main() {
#ifdef CUT_OUT
    if (texture(picture, texel).a < alpha_cutoff) discard;
#endif
#ifdef MASK
    result = vec4(1.0);
#else
    result = tint;
#endif
}
