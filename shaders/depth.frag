#version 330 core
// The distance in front of the eye, as a float: finer than the depth buffer, and needing no conversion.

in vec3 place;

uniform vec3 forward;

out vec4 result;

void main() { result = vec4(dot(place, forward)); }
