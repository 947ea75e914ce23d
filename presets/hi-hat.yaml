format: 1
name: Hi-hat
description: The top cymbal of a 14 inch hi-hat, which is open while a key is down and closes when it is let go
gain: -5.5
bodies:
  disc:
    type: plate
    shape: circle
    edges: free
    size: 14 in
    thickness: 1.4 mm
    material: bronze
    decay: 3
    decay_high: 2.6
    release: 0.25
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  tip: {type: mallet, body: disc, at: [0.13, 0.43], mass: 1.5 g, stiffness: 2e9, exponent: 1.5, speed: 8 m/s}
links:
  treble_left: {type: feed, from: disc, from_at: [0.33, 0.2], to: treble_left, to_at: 0.07, gain: 40}
  treble_right: {type: feed, from: disc, from_at: [0.79, 0.66], to: treble_right, to_at: 0.07, gain: 40}
pickups:
  left: {body: disc, at: [0.33, 0.2], gain: -14, pan: -0.4}
  right: {body: disc, at: [0.79, 0.66], gain: -14, pan: 0.4}
  treble_left: {body: treble_left, at: 0.07, pan: -0.4}
  treble_right: {body: treble_right, at: 0.07, pan: 0.4}
controls:
  weight: {cc: 73, set: {exciters.tip.mass: [0.3, 3]}}
  open: {cc: 75, set: {bodies.disc.decay: [0.1, 2], bodies.disc.decay_high: [0.1, 2]}}
  closed: {cc: 72, set: {bodies.disc.release: [0.4, 4]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: open, a centroid of 1.4 to 7.9 kHz and a decay of 1.5 to 4.1 s at 8 kHz; closed, 4.3 to 13.5 kHz and 0.21 to
#   0.49 s [Hydrogen].
# Here: open, 7.6 kHz and 2.4 s; closed, 7.8 kHz and 0.25 s.
# Differs: it is one flat cymbal, so it does not sizzle against another, and its attack is 1 ms against 3 to 26.
