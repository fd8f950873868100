"""Particles that drift in three dimensions, and the tracks that they leave.

release -> job -> batch              where they start; the batches; one batch's tracks
particles, flows                     their state and the water's velocity, as kernels take them
step, short_step                     one RK4 step anywhere, and a quicker one in open water
floor, seabed, fates                 where a model's seabed and a DEM stop them, and why each track ends
formats                              CF trajectories, CSV and GeoJSON
"""
