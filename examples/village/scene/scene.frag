#version 100
precision highp float;

varying vec3 place;
varying vec4 surface;
varying vec4 colour;
varying vec2 levels;
uniform mat4 SunView;
uniform vec3 Eye;
uniform vec3 Player; // Chunks are loaded around the player, so the fog is too.
uniform float Range;
uniform vec3 Source; // The direction of the sun, or at night of the moon.
uniform float SunHeight;
uniform float Now;
uniform sampler2D Shadows;

// As in `Pattern`.
const int SMOOTH = 1, GRAIN = 2, TURF = 3, BOARDS = 4, STONES = 5, TILES = 6, LEAVES = 7, BARK = 8, GLASS = 9;
const int BLADES = 10, SPROUTS = 11, STALKS = 12, GLOW = 13, SKY = 14;
const vec3 FLAME = vec3(1.0, 0.58, 0.24);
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
vec3 painted(int pattern, vec3 facing, float away) {
    bool level = abs(facing.y) > 0.5;
    vec2 point = (level ? place.xz : abs(facing.x) > 0.5 ? place.zy : place.xy) + 0.002;
    float speck = hash(floor(point * 8.0)) - 0.5;
    float detail = pattern == SMOOTH || pattern >= GLASS ? 0.0 : 0.07 * speck;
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

// Whether a point of a plant's quad lies between its blades.
bool is_gap(int pattern) {
    float across = fract(place.x) * 5.0;
    float height = 0.25 + 0.55 * hash(floor(vec2(place.x * 5.0, place.z)));
    float rise = pattern == STALKS ? 0.0 : fract(place.y) / (pattern == SPROUTS ? 0.35 * height : height);
    return abs(fract(across) - 0.5) > (pattern == STALKS ? 0.26 : 0.4 - 0.33 * rise) || rise > 1.0;
}

float is_lit(vec2 pixel, float depth) {
    vec2 stored = texture2D(Shadows, (pixel + 0.5) / SHADOW_PIXELS).rg;
    return step(depth, stored.r + stored.g / 255.0);
}

// From 0 in shadow to 1, blended over four pixels of the sun's view, and fading at that view's edge.
float sunshine(vec3 facing) {
    vec3 seen = (SunView * vec4(place + facing * 0.09, 1.0)).xyz;
    vec2 point = (seen.xy * 0.5 + 0.5) * SHADOW_PIXELS - 0.5;
    vec2 pixel = floor(point), blend = fract(point);
    float depth = seen.z * 0.5 + 0.4998;
    float lit = mix(mix(is_lit(pixel, depth), is_lit(pixel + vec2(1, 0), depth), blend.x),
                    mix(is_lit(pixel + vec2(0, 1), depth), is_lit(pixel + 1.0, depth), blend.x), blend.y);
    return max(lit, smoothstep(0.85, 1.0, max(abs(seen.x), abs(seen.y))));
}

// From 0 at night to 1 by day.
float day() {
    return smoothstep(-0.22, 0.25, SunHeight);
}

// 1 as the sun rises or sets.
float dusk() {
    return 1.0 - smoothstep(0.0, 0.35, abs(SunHeight));
}

vec3 haze(vec3 ray) {
    float height = smoothstep(-0.02, 0.45, ray.y);
    vec3 by_day = mix(vec3(0.80, 0.88, 0.95), vec3(0.33, 0.57, 0.91), height);
    vec3 by_night = mix(vec3(0.07, 0.09, 0.17), vec3(0.01, 0.02, 0.07), height);
    vec3 sky = mix(mix(by_night, by_day, day()), vec3(0.98, 0.56, 0.36), 0.7 * dusk() * dusk() * (1.0 - height));
    return sky + vec3(0.3, 0.2, 0.05) * day() * pow(max(dot(ray, Source), 0.0), 8.0);
}

vec3 sky(vec3 ray) {
    vec2 overhead = (Eye.xz + ray.xz / max(ray.y, 0.01) * 70.0 + Now) / 14.0;
    float cloud = step(0.64, noise(floor(overhead) / 2.7)) * smoothstep(0.03, 0.16, ray.y);
    float disc = smoothstep(0.9965, 0.9975, dot(ray, Source)) * smoothstep(0.0, 0.1, abs(SunHeight));
    vec3 speck = floor(ray * 330.0);
    float star = step(0.997, hash(speck.xz + 91.7 * hash(speck.yx))) * smoothstep(0.0, 0.3, ray.y) * (1.0 - day());
    vec3 clear = mix(haze(ray), vec3(1.0), max(disc, 0.8 * star * (1.0 - day())));
    return mix(clear, vec3(0.1, 0.11, 0.18) + vec3(0.9, 0.89 - 0.3 * dusk(), 0.82 - 0.35 * dusk()) * day(), 0.8 * cloud);
}

void main() {
    int pattern = int(surface.w + 0.5);
    float away = distance(place, Eye);
    vec3 ray = (place - Eye) / away;
    if (pattern == SKY) {
        gl_FragColor = vec4(sky(ray), 1.0);
        return;
    }
    float openness = length(surface.xyz);
    vec3 facing = surface.xyz / openness;
    if (pattern >= BLADES && pattern <= STALKS) {
        if (is_gap(pattern)) discard;
        facing = vec3(0.0, 1.0, 0.0);
        openness = pattern == STALKS ? 0.85 : 0.75 + 0.4 * fract(place.y);
    }
    vec3 ambient = mix(vec3(0.27, 0.25, 0.24), vec3(0.30, 0.37, 0.50), 0.55 + 0.45 * facing.y);
    ambient *= mix(vec3(0.06, 0.08, 0.14), vec3(1.0), day());
    vec3 beam = SunHeight > 0.0 ? mix(vec3(1.22, 1.06, 0.80), vec3(1.3, 0.7, 0.35), dusk()) : vec3(0.03, 0.045, 0.09);
    beam *= smoothstep(0.0, 0.1, abs(SunHeight)) * max(dot(facing, Source), 0.0) * sunshine(facing);
    // Deep in a cave the sun's view has no shadows, but the sky light says that it cannot shine there.
    vec3 from_sky = ambient * levels.x * levels.x * openness + beam * smoothstep(0.2, 0.7, levels.x);
    float flame = pow(levels.y, 3.5) * (1.0 - 0.85 * day() * levels.x * levels.x);
    vec3 light = (from_sky + FLAME * flame * (1.15 + 0.2 * facing.y) + 0.006) * openness;
    // The square root takes light to the screen's scale, in which the colours are given.
    vec4 lit = vec4(pattern == GLOW ? colour.rgb : painted(pattern, facing, away) * sqrt(light), colour.a);
    if (pattern == GLASS) lit = mix(lit, vec4(1.0, 0.78, 0.38, 0.75), (1.0 - day()) * smoothstep(0.35, 0.6, levels.y));
    float fog = smoothstep(0.25, 0.95, distance(place.xz, Player.xz) / Range);
    gl_FragColor = vec4(mix(lit.rgb, haze(ray), fog * fog * 0.6 + fog * 0.4), lit.a);
}
