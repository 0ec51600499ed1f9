#version 330 core
// Writes the linear depth as a float, which is finer than the depth buffer and needs no conversion.

in vec3 place;

uniform vec3 forward;

out vec4 result;

void main() { result = vec4(dot(place, forward)); }
