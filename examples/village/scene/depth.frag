#version 100
precision highp float;

// The distance from the sun: its high byte in red, and its low byte in green.
void main() {
    float depth = gl_FragCoord.z * 255.0;
    gl_FragColor = vec4(floor(depth) / 255.0, fract(depth), 0.0, 1.0);
}
