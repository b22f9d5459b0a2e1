#version 100
precision highp float;

attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
uniform mat4 Projection;

varying vec3 place;
varying vec4 surface; // The normal, as long as the corner is open, and the number of the pattern.
varying vec4 colour;
varying vec2 levels; // Sky light and block light, from 0 to 1.

void main() {
    gl_Position = Projection * vec4(position, 1.0);
    place = position;
    surface = normal;
    colour = color0 / 255.0;
    levels = texcoord;
}
