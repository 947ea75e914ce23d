format: 1
name: Guitar
description: A steel-string guitar, plucked with a fingernail
voices: 32
gain: -10.5
bodies:
  string:
    type: string
    pitch: key
    # A 25.5 in scale. Above the open top string, frets halve the length with each octave.
    size: {E4: 25.5 in, E6: 6.375 in}
    # Plain wire as heavy as a light-gauge set, whose wound strings are far less stiff than that wire would be.
    thickness: {E2: 1.2 mm, E4: 0.3 mm}
    inharmonicity: {E2: 1e-4, E4: 1.5e-5, E6: 2.4e-4}
    # The two planes in which one string swings, which a bridge tunes a little apart.
    detune: [-0.3, 0.3]
    decay: {E2: 14, E3: 11, E4: 5, E6: 1.8}
    decay_high: {E2: 0.45, E4: 0.8}
    release: 150 ms
  top:
    type: plate
    size: [48 cm, 30 cm]
    # The plate stands for the air in the body too.
    pitch: 104
    material: spruce
    edges: clamped
    decay: 0.15
    decay_high: 6 ms
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  nail:
    type: pluck
    body: string
    # About 11 cm from the bridge, which is a larger share of a fretted string.
    at: {E4: 0.83, E6: 0.65}
    hardness: {E2: 0.85, E6: 0.9}
    force: 2 N
    rise: 10 ms
links:
  bridge: {type: feed, from: string, from_at: 1, to: top, to_at: [0.17, 0.3], gain: {C5: 0, C6: 4}}
  treble_left: {type: feed, from: top, from_at: [0.14, 0.39], to: treble_left, to_at: 0.1, gain: 47}
  treble_right: {type: feed, from: top, from_at: [0.2, 0.22], to: treble_right, to_at: 0.1, gain: 47}
pickups:
  left: {body: top, at: [0.14, 0.39], pan: -0.7}
  right: {body: top, at: [0.2, 0.22], pan: 0.7}
  treble_left: {body: treble_left, at: 0.1, pan: -0.7}
  treble_right: {body: treble_right, at: 0.1, pan: 0.7}
controls:
  hardness: {cc: 74, set: {exciters.nail.hardness: [0.3, 1.25]}}
  decay: {cc: 75, set: {bodies.string.decay: [0.15, 3]}}
  release: {cc: 72, set: {bodies.string.release: [0.4, 10]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Levels in dB, by octaves from 125 Hz (with all below it) to 8 kHz, as a mean over 8 notes:
#   [Iowa]             -8   -3   -6  -15  -13  -20  -30
#   here              -10   -5   -4  -11  -16  -23  -50
# Real: E3 decays in 13 s, and in 1.3 s at 2 kHz. Its tenth partial is 7 cents sharp, and its attack 18 ms.
# Here: 10 and 2.0 s; 5 cents; 15 ms.
# Differs: there is no click of the nail at 8 kHz, and the body does not load the strings. The body is one flat
#   plate without air, so single notes differ more than these means.
