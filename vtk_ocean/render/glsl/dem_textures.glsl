// The DEM, from the textures of dem_textures.py. Places are scene x and y from a centre near the eye.

uniform sampler2D mistMap;
uniform vec2 slopeStretch;
uniform vec2 middle;
uniform vec2 halfSize;

#include STREAMED ? "dem_pages.glsl" : "dem_whole.glsl"

// How far outside the DEM a place is, in half sizes. It is negative inside.
float beyondRim(vec2 place) {
  vec2 beyond = abs(place - middle) - halfSize;
  return max(beyond.x, beyond.y) / max(halfSize.x, halfSize.y);
}

// Past the rim the water's colour dies away, after a step that marks where the data ends.
// APRON is as in skirt.py.
float colourKept(vec2 place) {
  const float APRON = 0.3;
  vec2 beyond = abs(place - middle) / halfSize - 1.0;
  float way = max(beyond.x, beyond.y) / APRON;
  float left = 1.0 - min(way, 1.0);
  return way > 0.0 ? 0.75 * left * left : 1.0;
}

// Where nothing is surveyed: how much of the nearest edge is land or shore, how much is land,
// and how far away it is, in half sizes.
vec3 nearestEdge(vec2 place) {
  vec3 texel = textureLod(mistMap, 0.5 + 0.5 * (place - middle) / (halfSize + abs(place - middle)), 0.0).rgb;
  return vec3(texel.rg, 2.0 * texel.b * texel.b);
}
