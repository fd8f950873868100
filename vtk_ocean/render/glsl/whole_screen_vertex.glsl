void placeVertex() {
  gl_Position = vec4(vertexMC.xy, 0.0, 1.0);
}
