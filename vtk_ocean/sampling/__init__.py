"""A field's values at any place, depth and time, and where currents carry things.

field, currents   `Field.sample` and `Currents.advect`, which check their input and call the kernels
cell_index        a grid's cells in bins, in the `search_plane` that suits the grid
step_cache        the time steps that are in memory
reach, intervals  the depths that each column holds for, and the times between steps
point_location -> interpolation -> landfall -> advection -> drift/      the kernels, each on those before
precompile        runs them on no points, to compile them early
"""
