format: 1
name: Snare
description: A 14 by 6.5 inch snare drum that any key strikes
gain: -8.5
bodies:
  batter: &head
    type: membrane
    shape: circle
    size: 14 in
    thickness: 0.25 mm
    material: mylar
    pitch: 285
    pitch_mode: 2  # The (1,1) mode.
    max_cells: 29  # Five points line up with each cell of air, which makes the link quickest.
    decay: 0.35
    decay_high: 25 ms
  bottom: {<<: *head, thickness: 0.075 mm, pitch: 330, max_cells: 17}
  # Four wires stand for twenty.
  wires:
    type: string
    size: 0.33 m
    thickness: 0.5 mm
    pitch: 70
    inharmonicity: 0.0002
    detune: [-410, -130, 170, 460]
    max_cells: 126
    decay: 0.3
    decay_high: 0.2
  air: {type: room, size: 21 in, max_cells: 9, absorption: open}
exciters:
  stick: {type: mallet, body: batter, at: [0.42, 0.46], mass: 4 g, hardness: 0.45, exponent: 3, speed: 8 m/s}
links:
  shell: {type: air, from: batter, to: air, to_at: [0.5, 0.5, 0.39 m], shell: cylinder, depth: 6.5 in}
  end: {type: air, from: bottom, to: air, to_at: [0.5, 0.5, 0.225 m]}
  snares: {type: rattle, from: bottom, from_at: [0.45, 0.55], to: wires, to_at: 0.43, gap: 0.01 mm, stiffness: 1e7}
pickups:
  # So coarse an air carries only the body of the sound. The rest is taken from the head and the wires.
  body: {body: air, at: [0.35, 0.45, 0.95], gain: 10, pan: 0}
  stick: {body: batter, at: [0.6, 0.42], pan: 0}
  left: {body: wires, at: 0.008, gain: 14, pan: -0.5}
  right: {body: wires, at: 0.99, gain: 14, pan: 0.5}
controls:
  tuning: {cc: 70, set: {bodies.batter.pitch: [0.75, 1.26], bodies.bottom.pitch: [0.75, 1.26]}}
  snares: {cc: 71, set: {pickups.left.gain: [-40, 4], pickups.right.gain: [-40, 4]}}
  hardness: {cc: 74, set: {exciters.stick.hardness: [0.4, 1.5]}}
  decay: {cc: 75, set: {bodies.batter.decay: [0.2, 3], bodies.bottom.decay: [0.2, 3]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: a centroid of 440 to 560 Hz, which is 1.2 to 1.8 kHz after 0.1 s. At 4 kHz, a level of -17 to -19 dB and a
#   decay of 0.33 to 0.51 s. The lowest strong partial is at 184 or 245 Hz [Hydrogen].
# Here: 590 Hz, then 1.6 kHz; -15 dB and 0.29 s; 180 Hz.
# Differs: four wires touch at one place, and stop at 13 kHz. The shell is rigid, and there is no rim.
