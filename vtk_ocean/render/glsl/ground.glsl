// What the seabed and its cut sides share. Points are measured from a centre near the eye, at sea level.

#include "optics.glsl"
#include "palette.glsl"
#include "dem_textures.glsl"

in vec3 ground;
uniform vec3 eye;
uniform vec3 light;
uniform vec3 sun;
uniform float exaggeration;
uniform float horizon;

vec3 throughAir(vec3 colour, vec3 point) {
  vec3 sight = point - eye;
  return hazed(colour, horizonColour(sight, sun), length(sight.xy) / horizon);
}
