#version 330 core
// Transforms instanced meshes. All positions are relative to the eye.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 row_x;
layout(location = 5) in vec4 row_y;
layout(location = 6) in vec4 row_z;
layout(location = 7) in vec4 instance_color;

#ifdef SKINNED
layout(location = 8) in vec4 bone_indices;
layout(location = 9) in vec4 bone_weights;
// Three rows for each bone. Each instance has `bone_count` of its own, from `first_bone` on.
uniform samplerBuffer bones;
uniform int first_bone;
uniform int bone_count;

// The result's columns are the rows of the blended matrix, so it multiplies from the right.
mat3x4 blended_bones() {
    mat3x4 blend = mat3x4(0.0);
    // The weights are in descending order, and most vertices have fewer than four.
    for (int i = 0; i < 4 && bone_weights[i] > 0.0; ++i) {
        int row = 3 * (first_bone + gl_InstanceID * bone_count + int(bone_indices[i]));
        blend += bone_weights[i] * mat3x4(texelFetch(bones, row), texelFetch(bones, row + 1), texelFetch(bones, row + 2));
    }
    return blend;
}
#endif

uniform mat4 projection;
// The eye as a homogeneous point. That of an orthographic view has a w of 0.
uniform vec4 eye;
// A depth bias: vertices move toward the eye by this fraction of their distance, to avoid z-fighting.
uniform float lift;
// With SECTION defined, points for which this plane equation is negative are cut away.
uniform vec4 section;

out vec3 place;
out vec3 to_eye;
out vec3 outward;
out vec4 tint;
out vec2 texel;
flat out float handedness;

void main() {
    vec4 point = vec4(position, 1.0);
    vec3 facing = normal;
#ifdef SKINNED
    mat3x4 skin = blended_bones();
    point.xyz = point * skin;
    facing = vec4(normal, 0.0) * skin;
#endif
    place = vec3(dot(row_x, point), dot(row_y, point), dot(row_z, point));
    vec3 cofactor_x = cross(row_y.xyz, row_z.xyz);
    handedness = dot(row_x.xyz, cofactor_x) < 0.0 ? -1.0 : 1.0;
    outward = handedness * vec3(dot(cofactor_x, facing), dot(cross(row_z.xyz, row_x.xyz), facing),
                                dot(cross(row_x.xyz, row_y.xyz), facing));
    tint = color * instance_color;
#ifdef CLAY
    tint = instance_color;
#endif
    texel = uv;
    to_eye = eye.xyz - place * eye.w;
    gl_Position = projection * vec4(place + to_eye * lift, 1.0);
#ifdef SECTION
    gl_ClipDistance[0] = dot(section, vec4(place, 1.0));
#endif
}
