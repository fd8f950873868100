"""A field's surfaces in a scene, as plain arrays.

body        a field within a scene: where there is water, and what it holds there
sheets      triangles in that water, cut where the seabed begins and where the data ends
slices      level sheets, and those that follow the seabed
nested      level sheets over a seabed that has finer insets
curtains    upright sheets under a line
volumes     the lattice in which isosurfaces are found
"""
