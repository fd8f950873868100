// The seabed and the land. All relief comes from the DEM.

#include "ground.glsl"
#include "drape.glsl"
#include "noise.glsl"

uniform float visibility;
uniform float isobathInterval;
uniform vec4 isobathDepths[4];
uniform float lineWidth;    // pixels
uniform float shadingGain;  // the seabed is shaded as if it were this many times steeper
uniform float coastline;    // how dark a line marks it, from 0 to 1
uniform sampler2D shadowMap;
uniform vec4 toShadow;  // the columns of a 2 x 2 matrix
uniform float shadowStrength;
uniform vec3 mottling;  // where the centre lies in its tiles, and their number in a metre

const vec3 SAND = vec3(0.74, 0.64, 0.42);
const vec3 RIM = vec3(0.62, 0.80, 0.86);
const float RIM_STRENGTH = 0.25;
const vec3 WARM_LIGHT = vec3(1.14, 1.0, 0.78);
const vec3 COOL_SHADE = vec3(0.72, 1.0, 1.45);
const float AMBIENT = 0.27;
const vec2 SHADOW = vec2(0.42, 0.72);  // the share of the direct light that it takes: under water, and on land
const float DRAPE_RELIEF = 0.5;  // shading would be taken for the image's own values, so it is weaker
const vec3 INK = vec3(0.012, 0.014, 0.02);

const vec3 SEDIMENT = vec3(0.03, 0.29, 0.38);  // in the blue light of the depths
const vec3 LAMP = vec3(0.74, 0.56, 0.22);
const vec3 SHALLOW_LIGHT = vec3(0.20, 0.50, 0.36);
const float LAMP_DEPTH = 500.0;  // m: here the two are equal
const float LAMP_REACH = 0.075;  // of the visibility

// Level ground in the light gets 1 in all, and so shows the depth bar's own colour.
vec3 daylight(vec3 normal, float hollow, float onLand) {
  float direct = max(dot(normal, light) + 0.15, 0.0) / (light.z + 0.15);
#if SHADOWS
  float shadow = textureLod(shadowMap, 0.5 + mat2(toShadow) * (ground.xy - middle), 0.0).r * shadowStrength;
  direct *= 1.0 - mix(SHADOW.x, SHADOW.y, onLand) * shadow;
#endif
  float open = 1.0 - 0.6 * hollow / (0.9 + abs(hollow));  // hollows see less of the sky
  vec3 fromSky = AMBIENT * (0.4 + 0.6 * normal.z) * mix(vec3(1.0), COOL_SHADE, onLand);
  return open * (fromSky + (1.0 - AMBIENT) * direct * mix(vec3(1.0), WARM_LIGHT, onLand));
}

// A line at each whole number of `level`. It fades where lines would crowd.
float contour(float level, float pixels) {
  float perPixel = max(length(vec2(dFdx(level), dFdy(level))), 1e-6);
  float line = clamp(0.5 + pixels / 2.0 - abs(fract(level + 0.5) - 0.5) / perPixel, 0.0, 1.0);
  return line * (1.0 - smoothstep(0.15, 0.4, perPixel)) * step(1e-5, perPixel);
}

// Where the data ends.
float rimLine() {
  float inside = -beyondRim(ground.xy);
  return clamp(0.5 + 1.2 * lineWidth - inside / length(vec2(dFdx(inside), dFdy(inside)) + 1e-12), 0.0, 1.0);
}

// Every fifth is bolder.
float isobaths(float depth) {
  float level = depth / isobathInterval;
  return step(0.5, level) * max(0.7 * contour(level, lineWidth), contour(level / 5.0, 1.4 * lineWidth));
}

// A line where `offset` is 0, such as a height less that of an isobath.
float lineAt(float offset, float perPixel, float pixels) {
  return clamp(0.5 + pixels / 2.0 - abs(offset) / max(perPixel, 1e-6), 0.0, 1.0) * step(1e-5, perPixel);
}

float listedIsobaths(float depth, float perPixel) {
  vec4 gaps = abs(isobathDepths[0] - depth);
  for (int i = 1; i < 4; i++) {
    gaps = min(gaps, abs(isobathDepths[i] - depth));
  }
  return lineAt(min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)), perPixel, 1.2 * lineWidth);
}

// Dark on a pale seabed and pale on a dark one, by its colour before shading.
vec3 withIsobaths(vec3 colour, vec3 unshaded, float depth, float perPixel) {
  float line = max(isobathInterval > 0.0 ? isobaths(depth) : 0.0, listedIsobaths(depth, perPixel));
  return mix(colour, dot(unshaded, vec3(0.21, 0.72, 0.07)) > 0.19 ? 0.2 * colour : 0.2 + 1.5 * colour, line);
}

// A diver's eyes adapt, so deep colours are lifted.
vec3 adapted(vec3 colour) {
  return mix(0.62 * colour * inversesqrt(dot(colour, vec3(1.0, 2.0, 0.5)) + 0.01), SEDIMENT, 0.4);
}

// A light above the diver shapes what is near. In the deep it is a lamp, which brings back warm colours.
vec3 lamplight(vec3 normal) {
  vec3 toLamp = (eye - ground) / (LAMP_REACH * visibility) + vec3(0.0, 0.0, 0.25);
  float squared = dot(toLamp, toLamp);
  float facing = max(dot(normal, toLamp), 0.0) * inversesqrt(squared + 1e-6);
  float deep = -eye.z / (LAMP_DEPTH * exaggeration + abs(eye.z));
  return mix(SHALLOW_LIGHT, LAMP, deep) * facing / (1.0 + 1.5 * squared);
}

// A colour and never a slope: it gives a diver something to judge speed and distance by.
// It is laid on from above and from the nearer side, so that cliffs do not stretch it.
float mottlingAt(vec3 normal) {
  vec3 place = ground * mottling.z + vec3(mottling.xy, 0.0);
  vec3 facing = normal * normal * vec3(0.3, 0.3, 1.0);
  float level = levelAt(place), sides = facing.x + facing.y;
  float top = filtered(cloudMap, place.xy, level).x;
  float side = filtered(cloudMap, facing.x > facing.y ? place.yz : place.xz, level).x;
  side = mix(0.5, side, min(5.0 * abs(facing.x - facing.y) / (sides + 1e-9), 1.0));  // or the change would show
  float broad = filtered(cloudMap, 0.11 * (place.xy + 0.3 * place.z), level + log2(0.11)).x;
  return 0.6 + 0.3 * broad + 0.5 * mix(top, side, sides / (sides + facing.z));
}

vec3 shade() {
  findGround(ground.xy, ground - eye, false);
  float height = heightAt(ground.xy);
  float perPixel = fwidth(height) + 1e-6;
  float onLand = clamp(0.5 + height / perPixel, 0.0, 1.0);
  vec3 slopes = slopesAt(ground.xy) * exaggeration * mix(shadingGain, 1.0, onLand);
  vec3 normal = normalize(vec3(-slopes.xy, 1.0));
  vec3 lighting = daylight(normal, slopes.z, onLand);
  vec3 unshaded = colourAt(height > 0.0 ? height / highest : depthPosition(-height), height > 0.0 ? LAND_ROW : SEA_ROW);
  float fall = length(vec2(dFdx(height), dFdy(height)));  // metres a pixel

#if DRAPE
  vec4 image = drapeAt(ground.xy, onLand);
#endif

#if SUBMERGED
  vec3 colour = (adapted(unshaded) * lighting + lamplight(normal)) * mottlingAt(normal);
#if DRAPE
  colour = mix(colour, image.rgb * (0.5 * lighting + lamplight(normal)), image.a);
#endif
#else
  // At the coast, a pixel blends the sea's first colour with the beach's.
  float beach = (1.0 - smoothstep(0.0, min(1.5 * perPixel, 0.004 * highest), height)) * (1.0 - coastline);
  vec3 land = mix(height > 0.0 ? unshaded : decode(lowLand), SAND, 0.7 * beach);
  vec3 colour = mix(height > 0.0 ? decode(shoreWater) : unshaded, land, onLand) * lighting;
#if DRAPE
  colour = mix(colour, image.rgb * mix(vec3(1.0), lighting, DRAPE_RELIEF), image.a);
  unshaded = mix(unshaded, image.rgb, image.a);
#endif
  colour = mix(colour, INK, coastline * lineAt(height, fall, lineWidth));
#endif
#if ISOBATHS
  colour = withIsobaths(colour, unshaded, -height, fall);
#endif
#if IN_AIR
  colour = mix(colour, RIM, RIM_STRENGTH * rimLine());
  colour = mix(colour, throughAir(colour, ground), onLand);
#endif
#if HOLES
  if (isHole(ground.xy)) {  // a coarse triangle may reach into one
    discard;
  }
#endif
#if SUBMERGED
  return encode(colour);
#else
  return mix(encodeExactly(colour), encode(colour), onLand);
#endif
}
