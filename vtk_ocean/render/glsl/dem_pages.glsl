// A streamed DEM, from the pages of atlas.py. Call findGround before the others.

uniform sampler2D pageAtlas;
uniform sampler2D pageTable;
uniform vec4 pageOfCentre;  // at the finest level: the whole pages, and the rest
uniform vec4 pageLevels;    // the finest, the top, the finest that is kept whole, and the table's side
uniform vec2 cellsInMetre;  // at the finest level
uniform vec2 cellsInPixel;  // one metre away; and 1 if it grows with distance

const float PAGE = 128.0;
const float BLEND = 0.5;
const float LEAST_SINE = 0.2;

float foundHeight;
vec4 foundSlopes;  // and how much of the ground is surveyed

// Two slopes and a hollow, from the bytes of one number.
vec4 unpacked(float texel) {
  vec3 above = floor(abs(texel) * vec3(1.0, 1.0 / 256.0, 1.0 / 65536.0));
  return vec4(above - 256.0 * vec3(above.yz, 0.0), step(0.0, texel));
}

void addLevel(vec2 cells, ivec2 finestPage, int level, float weight) {
  int side = int(pageLevels.w);
  vec4 page = texelFetch(pageTable, ((finestPage >> level) & (side - 1)) + ivec2(0, level * side), 0);
  int place = int(page.z);  // the slot's column and row, and the page's level, as in atlas.py
  ivec2 slot = ivec2(place & 511, (place >> 9) & 511) * (int(PAGE) + 2);
  vec2 index = clamp(cells / float(1 << (place >> 18)) + page.xy, 0.0, PAGE + 0.999);
  ivec2 low = ivec2(index) + slot;
  vec2 share = fract(index);
  vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec2(1.0 - share.y, share.y).xxyy;
  vec2 a = texelFetch(pageAtlas, low, 0).xy, b = texelFetch(pageAtlas, low + ivec2(1, 0), 0).xy;
  vec2 c = texelFetch(pageAtlas, low + ivec2(0, 1), 0).xy, d = texelFetch(pageAtlas, low + 1, 0).xy;
  foundHeight += weight * mix(mix(a.x, b.x, share.x), mix(c.x, d.x, share.x), share.y);
  vec4 bytes = mat4(unpacked(a.y), unpacked(b.y), unpacked(c.y), unpacked(d.y)) * weights;
  vec3 squeezed = (bytes.rgb - 128.0) / 127.5;
  foundSlopes += weight * vec4(page.w * squeezed / (1.001 - abs(squeezed)), bytes.a);
}

// `sight` runs from the eye to the ground. What is seen at a slant is shaded from a coarser level.
void findGround(vec2 place, vec3 sight, bool roughly) {
  float range = length(sight) + 1e-9;
  float slanted = range * inversesqrt(max(abs(sight.z) / range, LEAST_SINE));
  float level = log2(cellsInPixel.x * (cellsInPixel.y > 0.0 ? slanted : 1.0));
  level = clamp(roughly ? pageLevels.z : level, pageLevels.x, pageLevels.y) - pageLevels.x;

  vec2 cells = clamp(place, middle - halfSize, middle + halfSize) * cellsInMetre;
  ivec2 page = ivec2(floor(cells / PAGE + pageOfCentre.zw) + pageOfCentre.xy);
  float coarser = smoothstep(0.0, BLEND, fract(level));
  foundHeight = 0.0;
  foundSlopes = vec4(0.0);
  addLevel(cells, page, int(level), 1.0 - coarser);
  addLevel(cells, page, int(level) + 1, coarser);
}

float heightAt(vec2 place) {
  return foundHeight;
}

vec3 slopesAt(vec2 place) {
  return foundSlopes.xyz * vec3(slopeStretch, 1.0);
}

bool isHole(vec2 place) {
  return foundSlopes.a < 0.5;
}
