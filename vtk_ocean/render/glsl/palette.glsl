// Depth and height as colours, as in palette.py.

uniform sampler2D colourMap;  // the sea's colours in one row, and the land's in the other
uniform vec3 depthScale;      // the shallowest depth, one over the range, and the power
uniform float highest;
uniform vec3 shoreWater;  // the first colour of each
uniform vec3 lowLand;

const float COLOUR_TEXELS = 1009.0;  // so many that no filter is needed
const int SEA_ROW = 0;
const int LAND_ROW = 1;

vec3 colourAt(float position, int row) {
  int column = int(0.5 + clamp(position, 0.0, 1.0) * (COLOUR_TEXELS - 1.0));
  return decode(texelFetch(colourMap, ivec2(column, row), 0).rgb);
}

float depthPosition(float depth) {
  return pow(clamp((depth - depthScale.x) * depthScale.y, 1e-6, 1.0), depthScale.z);
}

vec3 seaColour(float depth) {
  return colourAt(depthPosition(depth), SEA_ROW);
}
