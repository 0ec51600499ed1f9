#version 330 core
// Writes an unlit colour, or with MASK defined, a coverage mask.

in vec4 tint;

out vec4 result;

void main() {
#ifdef MASK
    result = vec4(1.0);
#else
    result = tint;
#endif
}
