// The surface's slope at one pixel. Whatever is too fine for the pixel becomes roughness, and so
// widens the sun's glint in place of shimmering (Olano and Baker's LEAN mapping, 2010).

#include "waves.glsl"

uniform vec4 rippleTiles[4];
uniform vec4 rippleScales;  // tiles in a metre
uniform vec4 rippleLevels;  // the binary logarithms of those
uniform vec4 rippleWeights;
uniform vec4 gustTile;
uniform float gustLevel;
uniform float ripples;

const float RIPPLE_SLOPE = 0.16;
const float RIPPLE_VARIANCE = 0.138;         // of the slopes in the noise
const vec2 BLURRED_BETWEEN = vec2(-0.7, 4.8);  // the levels of detail over which that turns into roughness
const float GLASSY = 0.0006;                 // the roughness of flat water: the sun is not a point

struct Facet {
  vec2 slope;
  float roughness;  // the variance of the slope within the pixel
  vec2 weather;     // broad noise about 0.5: gusts, and finer billows
};

void addWaves(inout Facet facet, vec2 place) {
  vec4 angles = waveAngles(place);
  // Seen from afar, four pure sines would rule the sea like paper, so they fade early, and come in groups.
  float group = mix(1.0, 2.0 * facet.weather.x, min(ripples, 1.0));
  vec4 resolved = group * (1.0 - smoothstep(0.03, 0.45, fwidth(angles)));
  vec4 swing = waveAmplitude * cos(angles) * resolved;
  facet.slope += vec2(dot(swing, waveX), dot(swing, waveY));
  vec4 variance = 0.5 * waveAmplitude * waveAmplitude * (waveX * waveX + waveY * waveY);
  facet.roughness += dot(variance, max(1.0 - resolved * resolved, 0.0));
}

// One octave's slope along the scene's x and y, times its scale.
vec2 octaveSlope(vec2 place, vec4 tile, float level) {
  vec2 slope = filtered(rippleMap, inTile(place, tile), level) * (255.0 / 127.0) - 128.0 / 127.0;
  return mat2(tile.x, -tile.y, tile.y, tile.x) * slope;
}

void addRipples(inout Facet facet, vec2 place, vec4 levels) {
  vec4 weights = rippleWeights / rippleScales;
  vec2 slope = weights.x * octaveSlope(place, rippleTiles[0], levels.x);
  slope += weights.y * octaveSlope(place, rippleTiles[1], levels.y);
#if !DRAFT
  slope += weights.z * octaveSlope(place, rippleTiles[2], levels.z);
#if FINEST_RIPPLES
  slope += weights.w * octaveSlope(place, rippleTiles[3], levels.w);
#endif
#endif
  float strength = RIPPLE_SLOPE * ripples * (0.2 + 1.6 * facet.weather.x);
  vec4 blurred = smoothstep(BLURRED_BETWEEN.x, BLURRED_BETWEEN.y, levels);
  facet.slope += strength * slope;
  facet.roughness += strength * strength * RIPPLE_VARIANCE * dot(rippleWeights * rippleWeights, blurred);
}

Facet facetAt(vec2 place) {
  float level = levelAt(vec3(place, 0.0));
  Facet facet = Facet(vec2(0.0), GLASSY, filtered(cloudMap, inTile(place, gustTile), level + gustLevel));
  addRipples(facet, place, level + rippleLevels);
  addWaves(facet, place);
  return facet;
}
