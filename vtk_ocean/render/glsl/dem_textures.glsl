// The DEM, from the textures of dem_textures.py. Places are scene x and y from a centre near the eye.

uniform sampler2D heightMap;
uniform sampler2D slopeMap;
uniform sampler2D mistMap;
uniform float slopeUnit;
uniform vec4 mapScale;
uniform vec2 slopeStretch;
uniform vec2 middle;
uniform vec2 halfSize;

#ifndef STREAMED
#define STREAMED 0
#endif
#if STREAMED
#include "dem_pages.glsl"
#else
void findGround(vec2 place, vec3 sight, bool roughly) {}

// True metres. A GPU's own filter has weights of 8 bits, whose steps would break close isobaths into speckle.
float heightAt(vec2 place) {
  ivec2 size = textureSize(heightMap, 0);
  vec2 index = clamp((place * mapScale.xy + mapScale.zw) * vec2(size) - 0.5, vec2(0.0), vec2(size - 1));
  ivec2 low = min(ivec2(index), size - 2);
  vec2 share = index - vec2(low);
  float below = mix(texelFetch(heightMap, low, 0).r, texelFetch(heightMap, low + ivec2(1, 0), 0).r, share.x);
  float above = mix(texelFetch(heightMap, low + ivec2(0, 1), 0).r, texelFetch(heightMap, low + 1, 0).r, share.x);
  return mix(below, above, share.y);
}

// The true slopes along x and y, and how far the place lies in a hollow.
vec3 slopesAt(vec2 place) {
  vec3 squeezed = (texture(slopeMap, place * mapScale.xy + mapScale.zw).rgb * 255.0 - 128.0) / 127.5;
  return slopeUnit * vec3(slopeStretch, 1.0) * squeezed / (1.001 - abs(squeezed));
}

bool isHole(vec2 place) {
  return textureLod(slopeMap, place * mapScale.xy + mapScale.zw, 0.0).a < 0.5;
}
#endif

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
