"""Logs and trajectories in; `Tracks` out.

choice      which variables are the time, the place and the depth, and whether a dataset is a log at all
layout      any of CF's layouts -> one row for each sample
flags       which values the file calls bad
fix_status  what it says of each position, and void_fixes which of the void ones are dead reckoned
values      a variable without those, and without its fills
argo        the depths of a float's events
quantities  units and signs -> the standard columns
about       the tracks' names and fates, and the kind of vehicle
log         one file in the standard columns
cleaning    wild fixes out, and the places between fixes in
opening     all of that for each file, and then the files joined
"""
