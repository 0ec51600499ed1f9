#version 330 core
// Colours the pixels that lie just outside a mask.

in vec4 tint;

uniform sampler2D picture;
uniform float width;

out vec4 result;

void main() {
    vec2 pixel = 1.0 / vec2(textureSize(picture, 0));
    vec2 here = gl_FragCoord.xy * pixel;
    vec2 reach = pixel * width * 0.75;
    float near = texture(picture, here + reach).r + texture(picture, here - reach).r +
                 texture(picture, here + vec2(reach.x, -reach.y)).r + texture(picture, here - vec2(reach.x, -reach.y)).r;
    result = vec4(tint.rgb, min(near * 1.2, 1.0) * (1.0 - texture(picture, here).r));
}
