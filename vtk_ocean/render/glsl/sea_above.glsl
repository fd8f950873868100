// The surface from the air: the Fresnel term blends what is under it with what is mirrored in it.
// A parallel view is a map or a diagram, so it goes without glint, veil and mist.
// A draft has no passes, and fills only what the scenery leaves empty: the seabed has the water's colours.

#include "scene.glsl"
#include "palette.glsl"
#include "dem_textures.glsl"
#include "ripples.glsl"
#include "whitecaps.glsl"

in vec3 surface;
in vec4 onScreen;
uniform sampler2D reflection;

const vec2 VEIL = vec2(0.12, 0.22);  // how much of the water's colour lies over the shallowest and deepest
const float BEND = 0.05;             // radians that a far seabed sways for a slope of 1: little, to be read
const vec2 SWAY = vec2(0.05, 0.22);  // the same for a reflection, across and up the picture
// Water that slopes away from the sun looks lighter by this much: in the open, and over a seabed to be read.
const vec2 SUNWARD_SHADE = vec2(3.2, 1.3);
const vec3 GLINT = vec3(2.5, 2.02, 1.15);
const float GLINT_FOCUS = 0.6;  // of the roughness: fewer and brighter glints read as sparkle, not as grey
const float GLINT_GAP = 0.2;    // half sizes of the DEM
const vec3 FOAM = vec3(0.86, 0.90, 0.90);
const vec3 UNDER_LAND = vec3(0.06, 0.08, 0.045);  // seen under a hole's edge, or with no seabed drawn
const vec3 MIST = vec3(0.72, 0.76, 0.80);
const vec3 DULL_MIST = vec3(0.06, 0.11, 0.13);  // beside arrows alone, which a bright one would outshine

// A pass's colour, and how much of the pixel it covers.
vec4 seenIn(sampler2D pass, vec2 screenPlace) {
  vec4 texel = textureLod(pass, screenPlace, 0.0);
  return vec4(decode(texel.rgb / max(texel.a, 0.004)), texel.a);
}

// The seabed already has its depth's colour, so this changes only other things.
vec3 veiled(vec3 colour, vec3 point) {
  float depth = -point.z / exaggeration;
  vec3 water = seaColour(depth);
#if HAS_DEM
  water = mix(OPEN_SEA, water, colourKept(point.xy));
#endif
  return mix(colour, water, mix(VEIL.x, VEIL.y, depthPosition(depth)));
}

// The refraction pass, swayed by the ripples, for a ray with this `path` through water.
vec4 seenThrough(vec2 screenPlace, float path, vec2 slope) {
#if DRAFT
  return vec4(0.0);
#elif PARALLEL
  return seenIn(refraction, screenPlace);
#else
  return seenIn(refraction, screenPlace + BEND * path / (abs(path) + onScreen.w) * screenStep(slope));
#endif
}

// What the water makes of that, where it shows the point `behind`.
vec3 refracted(vec4 seen, vec3 behind, vec2 slope) {
#if DRAFT || PARALLEL
  return mix(OPEN_SEA, seen.rgb, seen.a);
#else
  vec3 colour = mix(OPEN_SEA, veiled(seen.rgb, behind + eye), seen.a);
  float overData = seen.a;
#if HAS_DEM
  overData *= colourKept(behind.xy + eye.xy);
#endif
  return colour * max(1.0 + mix(SUNWARD_SHADE.x, SUNWARD_SHADE.y, overData) * dot(slope, sun.xy), 0.3);
#endif
}

// The share of the pixel's facets that mirror the sun, from 0 to 1. Faint glints are dropped, since they
// would only veil the seabed.
float glint(vec3 sight, Facet facet) {
  vec3 halfway = normalize(sun - sight);
  vec2 miss = halfway.xy / max(halfway.z, 1e-3) + facet.slope;
  float width = max(GLINT_FOCUS * facet.roughness, GLASSY);
  float facing = exp(-dot(miss, miss) / width) / width;
  float strength = 0.03 * facing * fresnel(dot(halfway, sun), WATER_INDEX) / (0.08 + 2.2 * sight.z * sight.z);
  float cubed = strength * strength * strength;
  return cubed / (0.1 + strength * strength * 0.7 + cubed);
}

// Glitter would hide the data, so it starts a little way outside: past the rim, with no seabed seen under it.
float offData(vec3 behind) {
#if HAS_DEM || HAS_MASK
  return smoothstep(0.0, GLINT_GAP, min(beyondRim(surface.xy + eye.xy), beyondRim(behind.xy + eye.xy)));
#else
  return 1.0;
#endif
}

// The surface's own light over what is `under` it: the mirrored scene, the sky, and the sun.
vec3 withReflection(vec3 under, vec3 behind, vec3 sight, vec2 screenPlace, Facet facet) {
  vec3 normal = normalize(vec3(-facet.slope, 1.0));
  float spread = sqrt(max(facet.roughness - GLASSY, 0.0));
  // On rough water, the facets that show at a grazing angle are those that lean towards the eye.
  float cosine = clamp(dot(-sight, normal) + 0.42 * spread * (1.0 + sight.z), 0.0, 1.0);
  vec3 mirrored = reflect(sight, normal);
  mirrored.z = abs(mirrored.z) + spread;
  vec4 scene = vec4(0.0);
#if !DRAFT
  scene = seenIn(reflection, inMirror(screenPlace + SWAY * screenStep(facet.slope)));
#endif
  vec3 above = mix(clearSky(normalize(mirrored), sun), scene.rgb, scene.a);
  vec3 colour = mix(under, above, fresnel(cosine, WATER_INDEX));
#if PAST_RIM && !PARALLEL
  colour = mix(colour, GLINT, glint(sight, facet) * (1.0 - scene.a) * offData(behind));
#endif
  return colour;
}

// The water thins out towards the shore, where a line of surf comes and goes.
vec3 withShore(vec3 colour, vec3 under, float pixelsOut, vec2 slope) {
  float surf = (1.0 - smoothstep(0.5, 2.5, pixelsOut)) * clamp(0.35 + 2.0 * slope.x, 0.0, 1.0);
  return mix(mix(under, colour, smoothstep(0.0, 3.0, pixelsOut)), FOAM, surf * min(ripples, 1.0));
}

// `thickness` runs from 0, where it lies flat, to 1, where it billows.
vec3 mistColour(vec3 haze, vec2 weather, float thickness) {
  float billow = (0.5 * (weather.x - 0.5) + 0.6 * (weather.y - 0.5)) * thickness;
  return mix(haze, MIST, 0.3) * (1.0 + billow * vec3(1.25, 1.0, 0.75));  // its shadows are blue
}

// Behind land that the DEM cuts off there is no sea: a flat tint of land sinks into mist.
vec3 withMist(vec3 colour, vec3 haze, vec2 place, float heightOfEdge, vec2 weather) {
  vec3 edge = nearestEdge(place);
  float beyond = edge.z;
  float byLand = step(0.0, heightOfEdge) * (1.0 - smoothstep(0.02, 0.05, beyond));
  float drifted = smoothstep(0.2, 0.7, edge.x * (0.7 + 0.6 * weather.x));
  float cover = max(drifted * smoothstep(0.0, 0.03, beyond), byLand);
  vec3 mist = mistColour(haze, weather, min(2.5 * beyond, 1.0));
  float thin = max(1.0 - beyond * (0.9 + 1.6 * weather.x), 0.0);
  return mix(colour, mix(mist, decode(lowLand), 0.8 * thin * thin * max(edge.y, byLand)), cover);
}

#if HAS_MASK
// How much mist hides a place, by a mask of the sea. Its edge is soft, so that nobody takes it for a coast.
float masked(vec2 place, vec2 weather) {
  float onGrid = textureLod(slopeMap, place * mapScale.xy + mapScale.zw, 2.0).a;
  onGrid *= 1.0 - smoothstep(-0.04, 0.0, beyondRim(place));
  float dry = mix(nearestEdge(place).x, 0.5 + 0.5 * heightAt(place), onGrid);
  return smoothstep(0.3, 0.9, dry * (0.7 + 0.6 * weather.x));
}
#endif

vec3 shade() {
  vec3 sight = directionTo(surface);
  vec2 screenPlace = 0.5 + 0.5 * onScreen.xy / onScreen.w;
#if DRAFT
  float depth = 1.0;
#else
  float depth = textureLod(refractionDepth, screenPlace, 0.0).r;
  gl_FragDepth = coveringDepth(screenPlace, depth);
#endif
  float path = pathTo(refractionRange, screenPlace, depth, sight) - dot(surface, sight);
  vec3 behind = surface + path * sight;
  float range = length(surface.xy) / horizon;
  bool dry = path < 0.0 || range > 1.0;
  vec2 place = surface.xy + eye.xy;
#if HAS_DEM
  // The shore is where the DEM has it, whatever the mesh and the waves do.
  bool inside = PAST_RIM == 0 || beyondRim(place) <= 0.0;
  findGround(place, surface, !inside);
  float height = heightAt(place);
#if HOLES
  inside = inside && !isHole(place);
#endif
  bool land = inside && height > 0.0;
#else
  bool land = false;
#endif

  Facet facet = facetAt(surface.xy);
  vec4 seen = seenThrough(screenPlace, land ? 0.0 : path, facet.slope);
  vec3 under = refracted(seen, behind, facet.slope);
  vec3 colour = withReflection(under, behind, sight, screenPlace, facet);
#if WHITECAPS && !PARALLEL
  colour = mix(colour, FOAM, foamAt(surface.xy));
#endif
  vec3 haze = horizonColour(sight, sun);

#if HAS_DEM
  float pixelsOut = -height / (fwidth(height) + 1e-6);
  colour = inside ? withShore(colour, under, pixelsOut, facet.slope) : colour;
  dry = dry || (land && sight.z > 0.0);  // a depression's sky lies behind sea level
  colour = land ? UNDER_LAND : colour;
#if PARALLEL
  dry = dry || (!inside && depth == 1.0);
#elif PAST_RIM || HOLES
  colour = inside ? colour : withMist(colour, haze, place, height, facet.weather);
#endif
#elif HAS_MASK
#if PARALLEL
  dry = dry || ((beyondRim(place) > 0.0 || isHole(place) || heightAt(place) > 0.0) && depth == 1.0);
#else
  vec3 mist = mistColour(mix(DULL_MIST, haze, range * range), facet.weather, 1.0);
  colour = mix(colour, mist, masked(place, facet.weather));
#endif
#endif

  if (dry) {
    discard;
  }
#if PARALLEL
  colour = encodeExactly(colour);
#else
  colour = encode(hazed(colour, haze, range));
#endif
  // Land below sea level is left out of the main pass, so it is copied from the refraction pass.
  return land && depth < 1.0 ? encodeExactly(seen.rgb) : dithered(colour);
}
