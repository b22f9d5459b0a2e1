#version 100
precision highp float;

varying vec3 place;
varying vec3 facing;
varying vec4 colour;
varying vec2 style;
uniform mat4 SunView;
uniform vec3 Eye;
uniform vec3 Player; // Chunks are loaded around the player, so the fog is too.
uniform float Range;
uniform float Now;
uniform sampler2D Shadows;

// As in `Pattern`.
const int SMOOTH = 0, GRAIN = 1, TURF = 2, BOARDS = 3, STONES = 4, TILES = 5, LEAVES = 6, BARK = 7, GLOW = 8, SKY = 9;
const vec3 SUN = vec3(0.68, 0.62, 0.39);
const float SHADOW_PIXELS = 2048.0;

float hash(vec2 point) {
    vec2 mixed = fract(point * vec2(0.3183, 0.3679) + 0.113) * 37.0;
    return fract(mixed.x * mixed.y * (mixed.x + mixed.y) * 0.131);
}

float noise(vec2 point) {
    vec2 cell = floor(point), blend = smoothstep(0.0, 1.0, fract(point));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), blend.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), blend.x), blend.y);
}

// Rows of bricks of this size, each with its own shade and a dark joint.
float bricks(vec2 point, vec2 size, float joint) {
    point /= size;
    point.x += 0.5 * floor(point.y);
    vec2 inside = fract(point) * size;
    return 0.22 * (hash(floor(point)) - 0.5) - joint * step(min(inside.x, inside.y), 0.05);
}

// The block's colour with its pattern, which fades before it is finer than the pixels.
vec3 surface(int pattern, float away) {
    bool level = abs(facing.y) > 0.5;
    vec2 point = (level ? place.xz : abs(facing.x) > 0.5 ? place.zy : place.xy) + 0.002;
    float speck = hash(floor(point * 8.0)) - 0.5;
    float detail = pattern == SMOOTH ? 0.0 : 0.07 * speck;
    vec3 base = colour.rgb;
    if (pattern == TURF) {
        base *= mix(vec3(0.86, 0.88, 1.0), vec3(1.2, 1.0, 1.02), noise(place.xz / 9.0));
        detail += 0.06 * speck + 0.05 * (hash(floor(point)) - 0.5);
        float fringe = 0.62 + 0.2 * hash(floor(point.xx * 8.0));
        if (facing.y < 0.5 && fract(point.y) < fringe) base = vec3(0.53, 0.39, 0.26);
    }
    if (pattern == BOARDS) detail += bricks(point, vec2(2.0, 0.25), 0.16);
    if (pattern == STONES) detail += bricks(point, vec2(0.5, 0.5), 0.16);
    if (pattern == TILES) detail += bricks(point.yx, vec2(0.5, 0.333), 0.14);
    if (pattern == LEAVES) {
        base *= mix(vec3(1.0, 1.05, 0.95), vec3(1.6, 1.3, 1.0), noise(place.xz / 7.0));
        detail += 0.3 * (hash(floor(point * 4.0)) - 0.5);
    }
    if (pattern == BARK) detail += 0.25 * (hash(floor(point * vec2(8.0, 1.0))) - 0.5);
    return base * (1.0 + detail * (1.0 - smoothstep(20.0, 80.0, away)));
}

float is_lit(vec2 pixel, float depth) {
    vec2 stored = texture2D(Shadows, (pixel + 0.5) / SHADOW_PIXELS).rg;
    return step(depth, stored.r + stored.g / 255.0);
}

// From 0 in shadow to 1, blended over four pixels of the sun's view, and fading at that view's edge.
float sunshine() {
    vec3 seen = (SunView * vec4(place + facing * 0.09, 1.0)).xyz;
    vec2 point = (seen.xy * 0.5 + 0.5) * SHADOW_PIXELS - 0.5;
    vec2 pixel = floor(point), blend = fract(point);
    float depth = seen.z * 0.5 + 0.4998;
    float lit = mix(mix(is_lit(pixel, depth), is_lit(pixel + vec2(1, 0), depth), blend.x),
                    mix(is_lit(pixel + vec2(0, 1), depth), is_lit(pixel + 1.0, depth), blend.x), blend.y);
    return max(lit, smoothstep(0.85, 1.0, max(abs(seen.x), abs(seen.y))));
}

vec3 haze(vec3 ray) {
    vec3 sky = mix(vec3(0.80, 0.88, 0.95), vec3(0.33, 0.57, 0.91), smoothstep(-0.02, 0.45, ray.y));
    return sky + vec3(0.3, 0.2, 0.05) * pow(max(dot(ray, SUN), 0.0), 8.0);
}

vec3 sky(vec3 ray) {
    vec2 overhead = (Eye.xz + ray.xz / max(ray.y, 0.01) * 70.0 + Now) / 14.0;
    float cloud = step(0.64, noise(floor(overhead) / 2.7)) * smoothstep(0.03, 0.16, ray.y);
    float sun = smoothstep(0.9965, 0.9975, dot(ray, SUN));
    return mix(haze(ray), vec3(1.0), max(0.8 * cloud, sun));
}

void main() {
    int pattern = int(style.x + 0.5);
    float away = distance(place, Eye);
    vec3 ray = (place - Eye) / away;
    if (pattern == SKY) {
        gl_FragColor = vec4(sky(ray), 1.0);
        return;
    }
    vec3 ambient = mix(vec3(0.27, 0.25, 0.24), vec3(0.30, 0.37, 0.50), 0.55 + 0.45 * facing.y);
    vec3 direct = vec3(1.22, 1.06, 0.80) * max(dot(facing, SUN), 0.0) * sunshine();
    vec3 light = ambient * style.y * style.y + direct * style.y;
    // The square root takes light to the screen's scale, in which the colours are given.
    vec3 lit = pattern == GLOW ? colour.rgb : surface(pattern, away) * sqrt(max(light, 0.0));
    float fog = smoothstep(0.25, 0.95, distance(place.xz, Player.xz) / Range);
    gl_FragColor = vec4(mix(lit, haze(ray), fog * fog * 0.6 + fog * 0.4), colour.a);
}
