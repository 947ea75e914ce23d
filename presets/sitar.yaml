format: 1
name: Sitar
description: A wire that buzzes on a wide, curved bridge, over a set of sympathetic strings tuned to C major
voices: 12
gain: 14
bodies:
  wire:
    type: string
    pitch: key
    # The bridge sharpens the wire while it buzzes.
    detune: {C4: -5, F5: 0}
    size: {F3: 88 cm, F5: 22 cm}
    thickness: {C2: 0.7 mm, F3: 0.32 mm}
    inharmonicity: {F3: 1e-5, F5: 1e-4}
    decay: {C3: 8, C6: 3}
    decay_high: 2
    release: 0.4
  taraf:
    type: string
    pitch: C4
    detune: [0, 200, 400, 500, 700, 900, 1100, 1200]
    size: 50 cm
    thickness: 0.23 mm
    decay: 6
    decay_high: 1.5
  top:
    type: plate
    size: [36 cm, 30 cm]
    pitch: 190
    material: spruce
    edges: clamped
    decay: 0.08
    decay_high: 8 ms
  # Treble radiates better than bass. One broad mode is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 3000, cells: 1, decay: 0.5 ms}
  treble_right: *treble
exciters:
  mizrab: {type: pluck, body: wire, keys: [A0..C8], at: 0.8, hardness: 0.85, force: 1.5 N, rise: 8 ms}
links:
  # The bridge falls away so slowly that the wire lands on it in every swing.
  jawari: {type: rattle, from: wire, from_at: 0.993, gap: 2 um, stiffness: 1e5, keys: [A0..C6]}
  bridge: {type: feed, from: wire, from_at: 1, to: top, to_at: [0.4, 0.36]}
  taraf: {type: bridge, from: taraf, to: top, to_at: [0.46, 0.42]}
  treble_left: {type: feed, from: top, from_at: [0.35, 0.44], to: treble_left, to_at: 0.5, gain: 42}
  treble_right: {type: feed, from: top, from_at: [0.47, 0.3], to: treble_right, to_at: 0.5, gain: 42}
pickups:
  left: {body: top, at: [0.35, 0.44], gain: -10, pan: -0.6}
  right: {body: top, at: [0.47, 0.3], gain: -10, pan: 0.6}
  treble_left: {body: treble_left, at: 0.5, pan: -0.6}
  treble_right: {body: treble_right, at: 0.5, pan: 0.6}
controls:
  hardness: {cc: 74, set: {exciters.mizrab.hardness: [0.3, 1.15]}}
  decay: {cc: 75, set: {bodies.wire.decay: [0.1, 2]}}
  release: {cc: 72, set: {bodies.wire.release: [0.3, 8]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Levels of C4 in dB, by octaves from 125 Hz (with all below it) to 8 kHz:
#   [FluidR3]         -38  -21   -4   -4  -10   -9  -19
#   here              -20   -9  -12   -9   -7   -6   -7
# Real: a centroid of 1.3 to 1.7 kHz on single notes [FluidR3], and about 4 kHz when strummed [Berklee]. There is
#   very little inharmonicity, and there are 11 sympathetic strings (a JASA abstract, doi 10.1121/1.2019587).
# Here: 1.6 kHz at F3 and 3.1 kHz at C4. The tenth partial of F3 is 4 cents sharp.
# Differs: the bridge is one point of contact, so it is noisier and fades above C5. There are eight sympathetic
#   strings and no drones, and the body is one flat plate without air.
