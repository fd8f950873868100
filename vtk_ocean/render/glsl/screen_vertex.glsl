// Lays a triangle behind everything, over all of the screen that lies below a line.

uniform mat4 fromClip;
uniform vec3 upperEdge;  // the line's unit normal in clip coordinates, and its distance from the centre
out vec2 screen;         // from 0 to 1
out vec3 sight;

const float PAST_CORNERS = 1.5;

void placeVertex() {
  float up = clamp(upperEdge.z, -PAST_CORNERS, PAST_CORNERS) - PAST_CORNERS * (vertexMC.y + 1.0);
  vec2 place = up * upperEdge.xy + PAST_CORNERS * vertexMC.x * vec2(-upperEdge.y, upperEdge.x);
  vec4 onNearPlane = fromClip * vec4(place, -1.0, 1.0);
  sight = onNearPlane.xyz / onNearPlane.w;
  screen = place * 0.5 + 0.5;
  gl_Position = vec4(place, 0.9999999, 1.0);
}
