#version 100
precision highp float;

varying vec4 surface;

// The distance from the sun: its high byte in red, and its low byte in green.
void main() {
    // The shadow of a plant, from `BLADES` to `STALKS`, would be as wide as its quads.
    if (surface.w > 9.5 && surface.w < 12.5) discard;
    float depth = gl_FragCoord.z * 255.0;
    gl_FragColor = vec4(floor(depth) / 255.0, fract(depth), 0.0, 1.0);
}
