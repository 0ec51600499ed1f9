#version 330 core
// Writes the linear depth as a float, which is finer than the depth buffer, and then the normal in view space.

in vec3 place;
in vec3 outward;
in vec2 texel;
flat in float handedness;

uniform mat4 to_view;
uniform sampler2D picture;
uniform float alpha_cutoff;

out vec4 result;

void main() {
#ifdef CUT_OUT
    if (texture(picture, texel).a < alpha_cutoff) discard;
#endif
    vec3 normal = normalize(gl_FrontFacing == (handedness > 0.0) ? outward : -outward);
    result = vec4(-(mat3(to_view) * place).z, mat3(to_view) * normal);
}
