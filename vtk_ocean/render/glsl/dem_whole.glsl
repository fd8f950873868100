// A DEM that one texture holds.

uniform sampler2D heightMap;
uniform sampler2D slopeMap;
uniform float slopeUnit;
uniform vec4 mapScale;

void findGround(vec2 place, vec3 sight, bool roughly) {}

// True metres. A GPU's own filter has weights of 8 bits, whose steps would break close isobaths into speckle.
float heightAt(vec2 place) {
#if LLVMPIPE
  return textureLod(heightMap, place * mapScale.xy + mapScale.zw, 0.0).r;  // its weights are floats
#else
  ivec2 size = textureSize(heightMap, 0);
  vec2 index = clamp((place * mapScale.xy + mapScale.zw) * vec2(size) - 0.5, vec2(0.0), vec2(size - 1));
  ivec2 low = min(ivec2(index), size - 2);
  vec2 share = index - vec2(low);
  float below = mix(texelFetch(heightMap, low, 0).r, texelFetch(heightMap, low + ivec2(1, 0), 0).r, share.x);
  float above = mix(texelFetch(heightMap, low + ivec2(0, 1), 0).r, texelFetch(heightMap, low + 1, 0).r, share.x);
  return mix(below, above, share.y);
#endif
}

// The true slopes along x and y, and how far the place lies in a hollow.
vec3 slopesAt(vec2 place) {
  vec3 squeezed = (texture(slopeMap, place * mapScale.xy + mapScale.zw).rgb * 255.0 - 128.0) / 127.5;
  return slopeUnit * vec3(slopeStretch, 1.0) * squeezed / (1.001 - abs(squeezed));
}

bool isHole(vec2 place) {
  return textureLod(slopeMap, place * mapScale.xy + mapScale.zw, 0.0).a < 0.5;
}
