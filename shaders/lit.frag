#version 330 core
// A sun, ambient light that differs from each side, and a lamp at the eye so that no side of a model is ever black.
// TEXTURED, CUT_OUT and SHADOWED are defined as needed: a software renderer pays for a branch that it does not take.

in vec3 place;
in vec3 to_eye;
in vec3 outward;
in vec4 tint;
in vec2 texel;
flat in float handedness;

uniform vec3 to_sun;
uniform sampler2D picture;
uniform float alpha_cutoff;
uniform sampler2DShadow shadow_map;
uniform mat4 to_shadow;
uniform float shadow_bias;

out vec4 result;

#ifdef SECTION
// A cut shows the insides of solids, which must not be taken for rooms.
const vec3 back_face = vec3(0.22, 0.24, 0.32);
#else
const vec3 back_face = vec3(0.6, 0.62, 0.72);
#endif

float sunlight(vec3 normal) {
#ifdef SHADOWED
    vec3 at = (to_shadow * vec4(place + normal * shadow_bias, 1.0)).xyz;
    float lit = textureOffset(shadow_map, at, ivec2(-1, 0)) + textureOffset(shadow_map, at, ivec2(1, 0)) +
                textureOffset(shadow_map, at, ivec2(0, -1)) + textureOffset(shadow_map, at, ivec2(0, 1));
    vec3 from_middle = abs(at - 0.5);
    return mix(lit * 0.25, 1.0, smoothstep(0.47, 0.5, max(from_middle.x, max(from_middle.y, from_middle.z))));
#else
    return 1.0;
#endif
}

// An ambient cube: no two faces of a box that meet have the same shade, even in shadow.
vec3 ambient(vec3 normal) {
    vec3 light = normal * normal * mix(vec3(0.14, 0.07, 0.27), vec3(0.19, 0.44, 0.27), step(0.0, normal));
    return light.x * vec3(0.94, 0.99, 1.12) + light.y * vec3(0.95, 1.0, 1.08) + light.z * vec3(1.0, 0.99, 1.0);
}

void main() {
#ifdef CUT_OUT
    if (texture(picture, texel).a < alpha_cutoff) discard;
#endif
    bool is_front = gl_FrontFacing == (handedness > 0.0);
    vec3 normal = normalize(is_front ? outward : -outward);
    vec3 sight = normalize(to_eye);
    vec4 base = tint;
#ifdef TEXTURED
    base.rgb *= texture(picture, texel).rgb;
#endif
    // Squaring and the square root below approximate the sRGB curve.
    vec3 albedo = base.rgb * base.rgb * (is_front ? vec3(1.0) : back_face);
    float sun = max(dot(normal, to_sun), 0.0) * sunlight(normal);
    float lamp = 0.15 * abs(dot(normal, sight));
    float gleam = max(dot(normal, normalize(to_sun + sight)), 0.0);
    for (int i = 0; i < 5; ++i) gleam *= gleam;
    result = vec4(sqrt(albedo * (ambient(normal) + lamp + sun * vec3(0.54, 0.5, 0.43)) + 0.05 * gleam * sun), base.a);
}
