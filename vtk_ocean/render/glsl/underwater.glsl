// The water around a submerged eye.

uniform vec3 sunInWater;
uniform float visibility;
uniform sampler2D shaftMap;  // from noise.py
uniform vec4 causticTiles[2];
uniform float causticStrength;

const vec3 ABSORPTION = vec3(3.0, 1.35, 1.1);  // for each length of visibility: red goes first
const vec3 SUNLIT_WATER = vec3(0.006, 0.25, 0.47);
const vec3 DEEP_WATER = vec3(0.002, 0.022, 0.085);
const vec3 SHAFT = vec3(0.03, 0.15, 0.16);
const float SHAFT_TEXELS = 4096.0;
const float TWILIGHT = 350.0;  // m: the daylight that is drawn halves by this depth, and never quite ends
const float CAUSTIC_DEPTH = 45.0;  // m, as in noise.py: there are none below it

float daylightAt(float z) {
  return 1.0 / (1.0 + max(-z, 0.0) / (exaggeration * TWILIGHT));
}

// The colour of endless water: brighter above, and towards the sun.
vec3 waterColour(vec3 direction) {
  float up = 0.5 + 0.5 * direction.z;
  float sunward = max(dot(direction, sunInWater), 0.0);
  sunward *= sunward;
  float daylight = daylightAt(eye.z);
  vec3 lit = SUNLIT_WATER * (0.08 + 2.6 * up * up * up) + vec3(0.04, 0.2, 0.2) * sunward * sunward * daylight;
  return DEEP_WATER * (0.5 + up) + lit * vec3(daylight, 0.1 + 0.9 * daylight, 0.22 + 0.78 * daylight);
}

vec3 fogged(vec3 colour, vec3 direction, float path) {
  vec3 kept = exp(-min(path / visibility, 50.0) * ABSORPTION);
  return colour * kept + waterColour(direction) * (1.0 - kept.g);
}

// Shafts of sunlight are parallel, so they fan out from the sun's place in the picture.
vec3 sunShafts(vec3 direction, float path) {
  float sunward = dot(direction, sunInWater);
  vec2 around = (direction - sunward * sunInWater).xy + 1e-6;
  float across = around.x / (abs(around.x) + abs(around.y));
  float turn = (around.y > 0.0 ? 0.2499 : -0.2499) * (1.0 + across);
  float bright = texelFetch(shaftMap, ivec2(SHAFT_TEXELS * (0.5 + turn), 0), 0).r;
  float daylight = daylightAt(4.0 * eye.z);
  float fan = smoothstep(-0.25, 0.8, sunward) * (1.0 - smoothstep(0.85, 1.0, sunward));
  return SHAFT * bright * fan * daylight * min(2.0 * path / visibility, 1.0);
}

// Ripples focus the sun along the lines where the slopes of two trains cancel.
float caustics(vec3 point) {
  float slope = twoLevels(rippleMap, inTile(point.xy, causticTiles[0]), 0).r
      - twoLevels(rippleMap, inTile(point.xy, causticTiles[1]), 0).r;
  float resolved = 1.0 - smoothstep(0.04, 0.2, fwidth(slope));
  float shallow = 1.0 - smoothstep(0.0, 1.0, -(point.z + eye.z) / (exaggeration * CAUSTIC_DEPTH));
  float level = smoothstep(0.4, 0.8, abs(normalize(cross(dFdx(point), dFdy(point)) + 1e-12).z));
  return (exp(-14.0 * abs(slope)) - 0.25) * resolved * shallow * level * causticStrength;
}

// The colour of a point that the refraction pass drew.
vec3 sceneUnderWater(vec2 screenPlace, vec3 point) {
  vec3 colour = decode(textureLod(refraction, screenPlace, 0.0).rgb);
#if CAUSTICS
  colour *= 1.0 + 1.8 * caustics(point);
#endif
  return colour;
}

// The pixel's final colour, for a thing at the end of a `path` through the water.
vec3 throughWater(vec3 colour, vec3 direction, float path) {
#if DRAFT
  return encode(fogged(colour, direction, path));
#else
  return dithered(encode(fogged(colour, direction, path) + sunShafts(direction, path)));
#endif
}
