// The surface from under water: the sky in Snell's window, and beyond it total reflection.
// Where the scene stands in front of it, it paints that, so that no pixel need be shaded twice.

#include "scene.glsl"
#include "underwater.glsl"
#include "ripples.glsl"

in vec3 surface;
in vec4 onScreen;
uniform sampler2D reflection;
uniform sampler2D reflectionDepth;
uniform vec4 reflectionRange;
uniform vec2 reflectionSize;

const vec3 WINDOW_TINT = vec3(0.06, 0.26, 0.28);
const float MIRRORED = 0.25;  // the mirrored seabed is dimmed, so that it is not taken for the real one
const vec3 SHEEN = vec3(0.10, 0.26, 0.22);
const float SWAY = 0.2;  // radians that the reflection sways for a slope of 1

vec3 skyInWindow(vec3 sight, vec3 normal) {
  vec3 direction = refract(sight, -normal, WATER_INDEX);
  direction = normalize(vec3(direction.xy, abs(direction.z) + 1e-3));
  vec3 glare = SUNLIGHT * 0.01 / (1.003 - dot(direction, sun));
  return 1.15 * cloudySky(direction, sun) + WINDOW_TINT + glare;
}

vec3 mirroredDepths(vec3 sight, vec3 normal, vec2 screenPlace, vec2 slope) {
  vec2 place = inMirror(screenPlace + SWAY * screenStep(slope));
  // A depth holds only at its own pixel's centre: near the surface the pass's near plane is very oblique.
  vec2 centre = (floor(clamp(place, 0.0, 0.99999) * reflectionSize) + 0.5) / reflectionSize;
  float inAll = pathTo(reflectionRange, centre, textureLod(reflectionDepth, centre, 0.0).r, sight);
  vec3 scene = MIRRORED * decode(textureLod(reflection, place, 0.0).rgb);
  // Facets that lean towards the window catch some of its light.
  float leaning = 0.55 * dot(sight, normal) + 2.4 * dot(sight.xy, normal.xy);
  vec3 caught = SUNLIT_WATER * (0.15 + smoothstep(-0.1, 0.9, leaning));
  caught += SHEEN * smoothstep(0.3, 1.0, leaning);
  return fogged(scene, reflect(sight, normal), max(inAll - length(surface), 0.0)) + caught;
}

vec3 surfaceColour(vec3 sight, vec2 screenPlace) {
  Facet facet = facetAt(surface.xy);
  vec3 normal = normalize(vec3(-facet.slope, 1.0));
  vec3 mirrored = mirroredDepths(sight, normal, screenPlace, facet.slope);
#if SNELLS_WINDOW
  float cosine = max(dot(sight, normal), 0.0);
  // The window's rim is as soft as the ripples that the pixel cannot resolve.
  float sine = WATER_INDEX * sqrt(max(1.0 - cosine * cosine, 0.0));
  float rim = smoothstep(1.0 - sqrt(facet.roughness) - fwidth(sine), 1.0, sine);
  return mix(skyInWindow(sight, normal), mirrored, max(fresnel(cosine, 1.0 / WATER_INDEX), rim));
#else
  return mirrored;
#endif
}

vec3 shade() {
  vec3 sight = directionTo(surface);
  vec2 screenPlace = 0.5 + 0.5 * onScreen.xy / onScreen.w;
  float depth = textureLod(refractionDepth, screenPlace, 0.0).r;
  gl_FragDepth = coveringDepth(screenPlace, depth);
  float toScene = pathTo(refractionRange, screenPlace, depth, sight), toSurface = dot(surface, sight);
  vec3 scene = sceneUnderWater(screenPlace, toScene * sight), ceiling = surfaceColour(sight, screenPlace);
  // By true depth as well as by distance: from the deep sea no surface is seen, however wide the scene.
  float dimming = visibility * max(-eye.z, 0.0) / (exaggeration * TWILIGHT);
  bool hidden = toScene < toSurface;
  return throughWater(hidden ? scene : ceiling, sight, hidden ? toScene : toSurface + dimming);
}
