format: 1
name: Harp
description: A concert harp, whose undamped strings ring in sympathy through the soundboard
voices: 56
gain: 17.5
bodies:
  string:
    type: string
    pitch: key
    size: {C1: 1.5 m, C3: 1.1 m, C4: 62 cm, C5: 33 cm, C6: 18 cm, G7: 7 cm}
    # Gut, as heavy as the wound wires where those take over.
    material: {youngs_modulus: 4 GPa, density: 1320, poisson: 0.4}
    thickness: {C1: 7 mm, G2: 2.4 mm, C3: 2 mm, C4: 1.4 mm, C6: 0.75 mm, G7: 0.5 mm}
    inharmonicity: {C1: 5e-5, C3: 6e-5, C4: 9e-5, C6: 2.5e-4, G7: 6e-4}
    decay: {C2: 14, C4: 9, C6: 3, G7: 0.8}
    decay_high: {C2: 0.15, C6: 0.25}
    # The strings of the middle octaves, with all pedals at natural. Other keys have a string only when played.
    sympathy: [C3, D3, E3, F3, G3, A3, B3, C4, D4, E4, F4, G4, A4, B4, C5, D5, E5, F5, G5, A5, B5, C6]
  board:
    type: plate
    size: [1.3 m, 40 cm]
    pitch: 150
    material: {youngs_modulus: 3 GPa, density: 700, poisson: 0.3}
    edges: clamped
    decay: 0.12
    decay_high: 5 ms
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  finger:
    type: pluck
    body: string
    keys: [A0..C8]
    at: {C2: 0.66, C6: 0.6}
    hardness: {C2: 0.5, C5: 0.7, G7: 0.85}
    force: {C2: 6 N, C3: 4 N, C4: 6 N, C6: 14 N, G7: 22 N}
    rise: 15 ms
links:
  rib: {type: bridge, from: string, to: board, to_at: {C1: [0.27, 0.45], C5: [0.36, 0.42]}}
  treble_left: {type: feed, from: board, from_at: [0.32, 0.5], to: treble_left, to_at: 0.1, gain: 47}
  treble_right: {type: feed, from: board, from_at: [0.385, 0.35], to: treble_right, to_at: 0.1, gain: 47}
pickups:
  left: {body: board, at: [0.32, 0.5], pan: -0.8}
  right: {body: board, at: [0.385, 0.35], pan: 0.8}
  treble_left: {body: treble_left, at: 0.1, pan: -0.8}
  treble_right: {body: treble_right, at: 0.1, pan: 0.8}
controls:
  hardness: {cc: 74, set: {exciters.finger.hardness: [0.2, 1.8]}}
  decay: {cc: 75, set: {bodies.string.decay: [0.1, 2]}}
  place: {cc: 71, set: {exciters.finger.at: [-0.05, 0.3]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Levels in dB, by octaves from 125 Hz (with all below it) to 8 kHz, as a mean over 6 notes:
#   [Etherealwinds]   -22   -5   -4   -8  -13  -17  -26
#   here               -7   -5   -5   -7  -17  -34  -57
# Real: C5 decays in 4.5 s, and in 1.6 s at 2 kHz; its attack is 9 ms. Undamped strings put several close components
#   in each partial (the abstract of Le Carrou, Gautier and Badeau, Acta Acustica 95, 2009).
# Here: 2.6 and 1.3 s; 14 ms. The 22 naturals from C3 to C6 ring in sympathy.
# Differs: there is no noise of the finger, and every key has a string of its own. It is a concert harp, and the one
#   recorded is a smaller Celtic harp. The body is one flat plate without air, so single notes differ more than
#   these means.
