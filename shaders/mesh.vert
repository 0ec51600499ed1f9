#version 330 core
// Instanced meshes. All positions are offsets from the eye.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 row_x;
layout(location = 5) in vec4 row_y;
layout(location = 6) in vec4 row_z;
layout(location = 7) in vec4 instance_color;

uniform mat4 projection;
// Draws this share of its distance nearer, which settles a tie with a surface in the same place.
uniform float lift;

out vec3 place;
out vec3 outward;
out vec4 tint;
out vec2 texel;
flat out float handedness;

void main() {
    vec4 point = vec4(position, 1.0);
    place = vec3(dot(row_x, point), dot(row_y, point), dot(row_z, point));
    vec3 cofactor_x = cross(row_y.xyz, row_z.xyz);
    handedness = dot(row_x.xyz, cofactor_x) < 0.0 ? -1.0 : 1.0;
    outward = handedness * vec3(dot(cofactor_x, normal), dot(cross(row_z.xyz, row_x.xyz), normal),
                                dot(cross(row_x.xyz, row_y.xyz), normal));
    tint = color * instance_color;
#ifdef CLAY
    tint = instance_color;
#endif
    texel = uv;
    gl_Position = projection * vec4(place * (1.0 - lift), 1.0);
}
