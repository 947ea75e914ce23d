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
