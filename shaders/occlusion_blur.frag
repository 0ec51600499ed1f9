#version 330 core
// Averages the occlusion of nine neighbours on the same surface, and smooths the steps of creases. The result is half
// of the factor that the picture is multiplied by.

uniform sampler2D picture;

out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(picture, pixel, 0).z;
    vec2 light = vec2(0.0);
    float crease = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec3 other = texelFetch(picture, clamp(pixel + ivec2(x, y), ivec2(0), textureSize(picture, 0) - 1), 0).xyz;
            light += abs(other.z - depth) <= 0.03 * abs(depth) ? vec2(other.x, 1.0) : vec2(0.0);
            crease += other.y * (x == 0 ? 0.7 : 0.15) * (y == 0 ? 0.7 : 0.15);
        }
    }
    result = vec4(vec3(0.5 * crease * light.x / max(light.y, 1.0)), 1.0);
}
