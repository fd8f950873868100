// Foam on the highest crests, in ragged patches.

uniform vec2 whitecaps;  // the share of the surface that is foam, and the score above which that share lies

const float CREST_WEIGHT = 0.6, PATCH_WEIGHT = 0.8;  // their squares make 1, so the score is a standard normal
const float NOISE_TO_NORMAL = 6.0;
const float FOAM_OPACITY = 0.8;

// How much foam covers a pixel. Where the crests are too fine for it, that is their mean.
float foamAt(vec2 place) {
  vec4 angles = waveAngles(place);
  vec4 resolved = 1.0 - smoothstep(0.6, 2.5, fwidth(angles));
  float crest = dot(waveAmplitude * resolved, sin(angles)) / sqrt(0.5 * dot(waveAmplitude, waveAmplitude) + 1e-12);
  float broad = cloudsAt(inTile(place, rippleTiles[0])), fine = cloudsAt(inTile(place, rippleTiles[1]));
  float score = CREST_WEIGHT * crest + PATCH_WEIGHT * NOISE_TO_NORMAL * (0.7 * broad + 0.7 * fine - 0.7);
  float lace = NOISE_TO_NORMAL * (cloudsAt(inTile(place, rippleTiles[2])) - 0.5);
  float foam = smoothstep(whitecaps.y - 0.5, whitecaps.y + 1.0, score + 0.45 * lace);
  foam *= foam;
  return FOAM_OPACITY * max(foam, 0.5 * whitecaps.x * (1.0 - resolved.x));
}
