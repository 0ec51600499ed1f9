#version 330 core
// A sun, sky and ground light, and a lamp at the eye so that no side of a model is ever black.
// TEXTURED and SHADOWED are defined as needed: a software renderer pays for a branch that it does not take.

in vec3 place;
in vec3 outward;
in vec4 tint;
in vec2 texel;
flat in float handedness;

uniform vec3 to_sun;
uniform sampler2D picture;
uniform sampler2DShadow shadow_map;
uniform mat4 to_shadow;
uniform float shadow_bias;

out vec4 result;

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

void main() {
    bool is_front = gl_FrontFacing == (handedness > 0.0);
    vec3 normal = normalize(is_front ? outward : -outward);
    vec3 to_eye = -normalize(place);
    vec4 base = tint;
#ifdef TEXTURED
    base.rgb *= texture(picture, texel).rgb;
#endif
    // Squaring and the square root below approximate the sRGB curve.
    vec3 albedo = base.rgb * base.rgb * (is_front ? vec3(1.0) : vec3(0.6, 0.62, 0.72));
    float sun = max(dot(normal, to_sun), 0.0) * sunlight(normal);
    vec3 ambient = mix(vec3(0.12, 0.11, 0.11), vec3(0.24, 0.27, 0.33), normal.y * 0.5 + 0.5);
    float lamp = 0.2 * abs(dot(normal, to_eye));
    float gleam = max(dot(normal, normalize(to_sun + to_eye)), 0.0);
    for (int i = 0; i < 5; ++i) gleam *= gleam;
    result = vec4(sqrt(albedo * (ambient + lamp + sun * vec3(0.68, 0.64, 0.56)) + 0.07 * gleam * sun), base.a);
}
