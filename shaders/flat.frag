#version 330 core

in vec4 tint;
in vec2 texel;
noperspective in vec3 cut;

uniform sampler2D picture;

out vec4 result;

void main() {
    result = vec4(tint.rgb, tint.a * clamp(cut.z + 0.5 - length(cut.xy), 0.0, 1.0));
#ifdef TEXTURED
    result *= texture(picture, texel);
#endif
}
