format: 1
name: Plate reverb
description: A steel reverberation plate, stereo in and out
bodies:
  sheet: {type: plate, size: [1.2, 0.7], thickness: 1 mm, material: steel, decay: 3, decay_high: 1.5}
exciters:
  left: {type: input, body: sheet, at: [0.31, 0.43]}
  right: {type: input, body: sheet, at: [0.62, 0.29]}
pickups:
  left: {body: sheet, at: [0.13, 0.71]}
  right: {body: sheet, at: [0.83, 0.61]}
