#version 330 core
// Copies the one channel of a picture into all colours, for the blending to multiply by.

uniform sampler2D picture;

out vec4 result;

void main() { result = vec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rrr, 1.0); }
