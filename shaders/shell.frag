#version 330 core
// Shades a translucent shell that is denser toward its silhouette.

in vec3 to_eye;
in vec3 outward;
in vec4 tint;

out vec4 result;

void main() {
    float rim = 1.0 - abs(dot(normalize(outward), normalize(to_eye)));
    result = vec4(tint.rgb, min(tint.a * (1.0 + 1.5 * rim * rim), 1.0));
}
