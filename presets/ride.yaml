format: 1
name: Ride
description: A 20 inch ride cymbal under a stick's tip, which any key strikes
gain: -5
bodies:
  disc:
    type: plate
    shape: circle
    edges: free
    size: 20 in
    thickness: 1.4 mm
    material: bronze
    decay: 11
    decay_high: 3.8
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  tip: {type: mallet, body: disc, at: [0.22, 0.43], mass: 1.5 g, stiffness: 2e9, exponent: 1.5, speed: 8 m/s}
links:
  treble_left: {type: feed, from: disc, from_at: [0.33, 0.2], to: treble_left, to_at: 0.1, gain: 38}
  treble_right: {type: feed, from: disc, from_at: [0.79, 0.66], to: treble_right, to_at: 0.1, gain: 38}
pickups:
  left: {body: disc, at: [0.33, 0.2], gain: -10, pan: -0.5}
  right: {body: disc, at: [0.79, 0.66], gain: -10, pan: 0.5}
  treble_left: {body: treble_left, at: 0.1, pan: -0.5}
  treble_right: {body: treble_right, at: 0.1, pan: 0.5}
controls:
  weight: {cc: 73, set: {exciters.tip.mass: [0.3, 3]}}
  decay: {cc: 75, set: {bodies.disc.decay: [0.05, 2], bodies.disc.decay_high: [0.05, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: a centroid of 1.6 to 11 kHz, decays of 6.5 to 7.9 s at 2 kHz and 2.1 to 2.7 s at 8 kHz, and an attack of 1
#   to 2 ms [Hydrogen].
# Here: 5.5 kHz; 6.1 and 3.0 s; 2 ms.
# Differs: it has no dome. The top octave rings for 2 s, against 1.6 s at most, as a plate's loss rises only in
#   proportion to frequency.
