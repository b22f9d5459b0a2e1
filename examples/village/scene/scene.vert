#version 100
precision highp float;

attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
uniform mat4 Projection;

varying vec3 place;
varying vec3 facing;
varying vec4 colour;
varying vec2 style; // The number of the pattern, and how much of the sky is open.

void main() {
    gl_Position = Projection * vec4(position, 1.0);
    place = position;
    facing = normal.xyz;
    colour = color0 / 255.0;
    style = texcoord;
}
