format: 1
name: Plate reverb
description: A steel reverberation plate, stereo in and out
mix: 0.4
bodies:
  # A studio plate is about 2 m by 1 m by 0.5 mm, with 1.3 modes to the hertz. This one has half as many, and
  # half the cells, so that one core keeps up with it.
  sheet:
    type: plate
    size: [1.5 m, 0.83 m]
    thickness: 0.6557 mm
    material: steel
    edges: supported
    decay: 2.8
    decay_high: 1.4
exciters:
  left: {type: input, body: sheet, at: [0.31, 0.43]}
  right: {type: input, body: sheet, at: [0.62, 0.29]}
pickups:
  # Long waves hardly move the plate this close to an edge, which keeps rumble out.
  left: {body: sheet, at: [0.017, 0.71], gain: 3}
  right: {body: sheet, at: [0.83, 0.969], gain: 3}
controls:
  mix: {cc: 91, set: {mix: [0, 2.5]}}
  decay: {cc: 75, set: {bodies.sheet.decay: [0.25, 3], bodies.sheet.decay_high: [0.25, 3]}}
  brightness: {cc: 74, set: {bodies.sheet.decay_high: [0.4, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: an EMT 140 is about 2 m by 1 m by 0.5 mm, on springs (Mix, 1957 EMT Model 140 Plate Reverb,
#   http://mixonline.com/TECnology-Hall-of-Fame/EMT-140-reverb-090106/). At its middle setting it decays in 3.0,
#   2.6, 1.4 and 0.95 s at 250 Hz, 1, 4 and 8 kHz. Its centroid is 1.3 to 3.5 kHz, from dark to bright [Hopkins].
# Here: 2.6, 2.3, 1.6 and 1.2 s; 2.2 kHz.
# Differs: the sheet is supported, and has half as many modes.
