// The noise of noise.py. A place is measured in tiles, and a level of detail is a mipmap's.

uniform sampler2D rippleMap;
uniform sampler2D cloudMap;

const float NOISE_SIDE = 256.0;
const float COARSEST_LEVEL = 6.999;

// The level of detail at which this pixel sees a place.
float levelAt(vec3 place) {
  vec3 across = dFdx(place), up = dFdy(place);
  return 0.5 * log2(max(dot(across, across), dot(up, up)) + 1e-30) + log2(0.9 * NOISE_SIDE);
}

// One whole level's two channels, and those of the next coarser level.
vec4 twoLevels(sampler2D map, vec2 place, int level) {
  return textureLod(map, vec2(place.x, 0.5 + 0.25 * fract(place.y)) / float(1 << level), 0.0);
}

vec2 filtered(sampler2D map, vec2 place, float level) {
  level = clamp(level, 0.0, COARSEST_LEVEL);
  vec4 texel = twoLevels(map, place, int(level));
  return mix(texel.rg, texel.ba, fract(level));
}

// Clouds about 0.5, as this pixel sees them.
float cloudsAt(vec2 place) {
  return filtered(cloudMap, place, levelAt(vec3(place, 0.0))).x;
}

float sharpClouds(vec2 place) {
  return twoLevels(cloudMap, place, 0).r;
}

float softClouds(vec2 place) {
  return twoLevels(cloudMap, place, 0).b;
}

// A place's coordinates in the noise, for a tile of noise.py.
vec2 inTile(vec2 place, vec4 tile) {
  return mat2(tile.x, tile.y, -tile.y, tile.x) * place + tile.zw;
}
