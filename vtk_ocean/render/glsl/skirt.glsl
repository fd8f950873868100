// The walls under the DEM's rim. They are plain, so that nobody takes them for seabed.

#include "ground.glsl"

uniform float wallFoot;
uniform float paintedOver;
uniform vec3 rock;

vec3 shade() {
  vec2 side = abs(ground.xy - middle) / halfSize;
  vec2 outward = sign(ground.xy - middle) * step(side.yx, side);
  findGround(ground.xy, ground - eye, true);
  float top = heightAt(ground.xy);
  float down = clamp((top * exaggeration - ground.z) / (top * exaggeration - wallFoot), 0.0, 1.0);
  vec3 colour = rock * (0.8 + 0.3 * dot(outward, light.xy)) * (1.0 - 0.5 * down);
#if SUBMERGED
  colour *= vec3(0.15, 0.45, 0.8);
#elif IN_AIR && !PARALLEL
  vec3 wet = mix(OPEN_SEA, seaColour(-top), colourKept(mix(middle, ground.xy, 1.0001)));
  colour = ground.z > 0.0 ? throughAir(colour, ground) : wet;
  // What the sea covers is left out, or multisampling would let its edges through.
  bool covered = paintedOver > 0.0;
#if DRAFT
  covered = top > 0.0;  // a draft's sea covers nothing, but the apron must not lie over the mist
#endif
  if (covered && ground.z < 0.0) {
    discard;
  }
#endif
  return encode(colour);
}
