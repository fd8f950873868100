// Under water, below the horizon: the scene, fogged by distance and depth. Above it, sea_below.glsl does the same.

#include "scene.glsl"
#include "underwater.glsl"

in vec2 screen;
in vec3 sight;

vec3 shade() {
  vec3 direction = directionTo(sight);
  float depth = textureLod(refractionDepth, screen, 0.0).r;
  gl_FragDepth = coveringDepth(screen, depth);
  float path = pathTo(refractionRange, screen, depth, direction);
  return throughWater(sceneUnderWater(screen, path * direction), direction, path);
}
