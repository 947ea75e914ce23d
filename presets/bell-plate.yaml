format: 1
name: Bell plates
description: Free aluminium plates, one for each key from C2 to C7, with a pure note behind a clang
voices: 24
gain: -4
bodies:
  # Each key's size follows from its pitch. The lowest mode twists the plate. One that bends it is only a
  # semitone higher, so mallet and pickups sit on that one's nodal lines.
  plate:
    type: plate
    edges: free
    pitch: key
    thickness: 4 mm
    material: aluminium
    decay: {C2: 25, C7: 6}
    decay_high: {C2: 0.25, C7: 1.2}
    release: 0.6
exciters:
  mallet: {type: mallet, body: plate, at: [0.224, 0.15], keys: [C2..C7], hardness: {C2: 0.05, C5: 0.3, C7: 0.4}, speed: 2 m/s}
pickups:
  left: {body: plate, at: [0.224, 0.83], pan: -0.4}
  right: {body: plate, at: [0.776, 0.87], pan: 0.4}
controls:
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.1, 2]}}
  decay: {cc: 75, set: {bodies.plate.decay: [0.1, 2]}}
  damper: {cc: 72, set: {bodies.plate.release: [0.15, 6]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: a strong transient, then a nearly pure tone for tens of seconds (Lavan, Hogg and Wolfe, Acoustics of bell
#   plates, https://newt.phys.unsw.edu.au/jw/bellplates.html).
# Here: C4's centroid falls from 460 Hz to within 1% of the note in 1.5 s. Decays run from 25 s at C2 to 6 s at C7.
# Differs: real ones are polygons with a handle.
