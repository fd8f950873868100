// Keeps only the pixels that FXAA may change: those whose luma differs enough among their four neighbours.

uniform sampler2D picture;
uniform vec2 corner;      // of the viewport, in the window
uniform vec2 lastPixel;   // of the viewport
uniform vec2 thresholds;  // the least contrast: in all, and as a share of the luma

float lumaAt(ivec2 pixel) {
  return dot(texelFetch(picture, pixel, 0).rgb, vec3(0.299, 0.587, 0.114));
}

vec3 shade() {
  // Derivatives give the neighbours within the block, so only the two outside it are fetched.
  ivec2 outward = (ivec2(gl_FragCoord.xy) & 1) * 2 - 1, pixel = ivec2(gl_FragCoord.xy - corner);
  ivec2 beside = clamp(pixel + outward, ivec2(0), ivec2(lastPixel));
  float own = lumaAt(pixel);
  vec2 inside = own - vec2(outward) * vec2(dFdx(own), dFdy(own));
  vec2 outside = vec2(lumaAt(ivec2(beside.x, pixel.y)), lumaAt(ivec2(pixel.x, beside.y)));
  vec2 low = min(inside, outside), high = max(inside, outside);
  float lowest = min(own, min(low.x, low.y)), highest = max(own, max(high.x, high.y));
  if (highest - lowest < max(thresholds.x, thresholds.y * highest)) {
    discard;
  }
  return vec3(1.0);
}
