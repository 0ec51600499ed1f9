#version 330 core
// A plain colour, or with MASK defined, plain coverage.

in vec4 tint;

out vec4 result;

void main() {
#ifdef MASK
    result = vec4(1.0);
#else
    result = tint;
#endif
}
