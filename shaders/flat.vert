#version 330 core
// Passes on triangles that are already in clip space: lines, markers, sprites and text.

layout(location = 0) in vec4 clip;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 edge;

out vec4 tint;
out vec2 texel;
noperspective out vec3 cut;

void main() {
    tint = color;
    texel = uv;
    cut = edge;
    gl_Position = clip;
}
