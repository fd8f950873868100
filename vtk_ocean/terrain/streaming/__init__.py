"""A seabed of any size, as a pyramid of tiles that are read when a camera needs them.

lattice       the even grid that the pyramid is laid on, finer wherever a finer survey lies
store         tiles in memory and in the cache, and the threads that build them
limits        the errors that are allowed, and their size on screen
bintree       one tile's largest errors as a sparse ROAM tree, and its triangles for a view
meshing       the tiles for a view, as one mesh
triangulator  those tiles' triangles, on all cores
seams         the triangles that close the gaps between tiles
levels        the heights at each halving of the resolution, for shading
pyramid       the lattice, the store and the levels of one seabed
"""
