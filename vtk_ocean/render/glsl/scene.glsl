// What the sea's shaders share: the eye, the sky, and the scene as the passes drew it.
// Points are measured from the eye.

#include "optics.glsl"
#include "noise.glsl"

uniform sampler2D refraction;
uniform sampler2D refractionDepth;
uniform vec4 refractionRange;
uniform vec4 turnToScreen;  // the columns of a 2 x 2 matrix
uniform vec4 toMainDepth;
uniform vec2 depthSlack;
uniform float mirrorFill;
uniform vec3 eye;
uniform vec3 forward;
uniform vec3 sun;
uniform float exaggeration;
uniform float horizon;
uniform float cloudDrift;

const float FARTHEST_DEPTH = 0.9999997;  // just in front of the sky
const float NOWHERE = 1e12;
const vec3 MAP_PAPER = vec3(0.80, 0.83, 0.86);

vec3 directionTo(vec3 point) {
#if PARALLEL
  return forward;
#else
  return normalize(point);
#endif
}

// The step on the screen for a turn of the line of sight, in radians along x and y.
vec2 screenStep(vec2 turn) {
  return mat2(turnToScreen) * turn;
}

// The mirrored camera has left and right swapped.
vec2 inMirror(vec2 screenPlace) {
  return 0.5 + (screenPlace - 0.5) * vec2(-mirrorFill, mirrorFill);
}

// How far a ray goes from the eye's plane to what a pass drew. `range` comes from passes.py.
float pathTo(vec4 range, vec2 screenPlace, float depth, vec3 direction) {
  float ahead = dot(range, vec4(vec3(screenPlace, depth) * 2.0 - 1.0, 1.0));
#if PARALLEL
  return depth < 1.0 ? ahead : NOWHERE;
#else
  return depth < 1.0 ? 1.0 / (ahead * dot(direction, forward)) : NOWHERE;
#endif
}

// The main pass's depth just in front of what the refraction pass drew, which hides that and nothing else.
float coveringDepth(vec2 screenPlace, float depth) {
  float inMain = 0.5 + 0.5 * dot(toMainDepth, vec4(vec3(screenPlace, depth) * 2.0 - 1.0, 1.0));
  inMain = depth < 1.0 ? inMain : 1.0;
  float slack = 4e-7 + depthSlack.x * min(fwidth(inMain), 0.05 * (1.0 - inMain));
  slack += depthSlack.y * (1.0 - inMain);
  return clamp(inMain - slack, 0.0, FARTHEST_DEPTH);
}

// Half a grey level of noise, against bands in smooth gradients (Jimenez's interleaved gradient noise).
vec3 dithered(vec3 colour) {
  return colour + (fract(52.983 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584)))) - 0.5) / 255.0;
}

vec3 cloudySky(vec3 direction, vec3 toSun) {
  vec2 place = 0.075 * direction.xy / (max(direction.z, 0.0) + 0.07) + vec2(0.31 + cloudDrift, 0.62);
  float broad = sharpClouds(place);
  float density = 0.8 * broad + 0.2 * sharpClouds(place * 4.0);
  float facingSun = broad - softClouds(place + 0.008 * sun.xy);
  float lit = clamp(0.72 + 4.0 * facingSun - 2.0 * (density - 0.56), 0.0, 1.0);
  vec3 cloud = mix(vec3(0.46, 0.54, 0.68), 0.62 + 0.5 * horizonColour(direction, sun), lit);
  float cover = 0.9 * smoothstep(0.53, 0.72, density) * smoothstep(0.004, 0.07, direction.z);
  return mix(clearSky(direction, toSun), cloud, cover);
}
