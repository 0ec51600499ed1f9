#version 330 core
// Finds ambient occlusion and creases in a picture of depths and normals. The occlusion follows McGuire et al.,
// "Scalable Ambient Obscurance", 2012, with a radius that is fixed on screen so that it shows at any zoom.

uniform sampler2D picture;
// A pixel's width at depth d is x + y * d.
uniform vec4 pixel_width;
uniform float radius;
uniform float focus;

// The share of light that arrives, the crease's factor, and the depth in focus distances.
out vec4 result;

vec4 surface_at(ivec2 pixel) { return texelFetch(picture, clamp(pixel, ivec2(0), textureSize(picture, 0) - 1), 0); }

bool is_sky(vec4 surface) { return surface.yzw == vec3(0.0); }

vec3 point_at(ivec2 pixel, float depth) {
    return vec3((vec2(pixel) + 0.5 - 0.5 * vec2(textureSize(picture, 0))) * (pixel_width.x + pixel_width.y * depth), -depth);
}

// Looks at the two neighbours along one axis. Returns how much the surface bends outward, and how far it is behind an
// edge of something nearer. `tangent` is set from the neighbour that lies on the same face.
vec2 bend(ivec2 pixel, vec4 here, ivec2 along, float width, out vec3 tangent) {
    vec4 before = surface_at(pixel - along), after = surface_at(pixel + along);
    float back = is_sky(before) ? 1e30 : before.x - here.x, ahead = is_sky(after) ? 1e30 : after.x - here.x;
    vec3 point = point_at(pixel, here.x);
    tangent = abs(back) < abs(ahead) ? point - point_at(pixel - along, before.x) : point_at(pixel + along, after.x) - point;
    if (is_sky(before) || is_sky(after)) return vec2(0.0);
    float jump = (back + ahead) / (width + 0.5 * min(abs(back), abs(ahead)));
    float turn = dot(after.yz - before.yz, vec2(along));
    return vec2(abs(jump) < 4.0 ? sign(turn) * smoothstep(0.25, 0.9, distance(after.yzw, before.yzw)) : 0.0,
                smoothstep(3.0, 8.0, -jump));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 here = surface_at(pixel);
    result = vec4(1.0, 1.0, -1e4, 0.0);
    if (is_sky(here)) return;
    float width = pixel_width.x + pixel_width.y * here.x;
    vec3 right, up;
    vec2 across = bend(pixel, here, ivec2(1, 0), width, right), upward = bend(pixel, here, ivec2(0, 1), width, up);
    float ridge = clamp(across.x + upward.x, -1.0, 1.0);
    float crease = (1.0 + ridge * (ridge > 0.0 ? 0.2 : 0.3)) * (1.0 - 0.5 * max(across.y, upward.y));

    // The face's own normal is used, as a model's may be bent. Nine neighbours sample different spirals.
    vec3 point = point_at(pixel, here.x), normal = normalize(cross(right, up));
    float phase = float((pixel.x % 3 + 3 * (pixel.y % 3)) * 4 % 9) / 9.0;
    vec2 spoke = vec2(cos(6.2832 * phase), sin(6.2832 * phase));
    const mat2 golden_turn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
    const int samples = 10;
    float blocked = 0.0;
    for (int i = 0; i < samples; ++i) {
        spoke = golden_turn * spoke;
        ivec2 other = clamp(pixel + ivec2(spoke * (2.0 + radius * (float(i) + phase) / float(samples))), ivec2(0),
                            textureSize(picture, 0) - 1);
        vec4 there = texelFetch(picture, other, 0);
        vec3 offset = (point_at(other, there.x) - point) / (radius * width);
        float squared = dot(offset, offset) + 1e-4;
        blocked += is_sky(there) ? 0.0 : max(dot(offset, normal) * inversesqrt(squared) - 0.15, 0.0) / (1.0 + 0.25 * squared * squared);
    }
    result = vec4(max(1.0 - 1.15 * blocked / float(samples), 0.45), crease, here.x / focus, 0.0);
}
