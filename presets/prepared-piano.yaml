# Each key has one preparation, as in a table for a piece. The strings and hammers are those of `piano`.
format: 1
name: Prepared piano
description: A piano with bolts, loose nuts and rubber between its strings, which gong, buzz and thud
voices: 48
gain: 11.5
bodies:
  wire:
    type: string
    pitch: key
    # One string, as heavy as all of the key's.
    size: {A0: 2 m, C2: 1.9 m, C4: 66 cm, C6: 18 cm, C7: 9.5 cm, C8: 5.2 cm}
    thickness: {C1: 4.1 mm, C2: 2.38 mm, C4: 1.74 mm, C6: 1.56 mm, C8: 1.34 mm}
    inharmonicity: {A0: 8e-5, C2: 5.1e-5, C3: 1.1e-4, C4: 3.1e-4, C6: 2.7e-3, C7: 7.7e-3, C8: 1.8e-2}
    # Rubber shortens the keys from C3 to F3.
    decay: {C2: 9, B2: 7, C3: 0.6, F3: 0.5, F#3: 5, C6: 2, C8: 0.6}
    decay_high: {B2: 0.8, C3: 0.08, F3: 0.08, F#3: 0.9, C8: 0.55}
    release: {A0: 0.6, C4: 0.25, F6: 0.18, G6: 100}
  board:
    type: plate
    size: [1.83 m, 1.39 m]
    thickness: 13 mm
    material: spruce
    edges: clamped
    decay: 0.2
    decay_high: 5 ms
exciters:
  hammer:
    type: mallet
    body: wire
    keys: [A0..C8]
    at: {C6: 0.12, C8: 0.2}
    mass: {C1: 11 g, C2: 10.2 g, C4: 6.5 g, C5: 3.4 g, C6: 1.5 g, C7: 0.6 g, C8: 0.25 g}
    exponent: {C2: 2.5, C4: 2.8, C6: 3, C8: 4}
    hardness: {A0: 0.58, C4: 0.6, C5: 0.52, C6: 0.41, C7: 0.32, C8: 0.24}
    speed: 5.5 m/s
links:
  # A mass that is held tight lowers the partials that move it, and leaves the others.
  bolt:
    type: rattle
    from: wire
    from_at: {C2: 0.36, C6: 0.44}
    keys: [C2..F2, C3..F3, G3, A3, C4, D4, F4, G4, A#4, C5, D#5, F5]
    mass: {C2: 25 g, C4: 7 g, C6: 1.5 g}
    gap: 0
    stiffness: {C2: 2e5, C6: 6e5}
  # A loose one buzzes until the string moves less than the gap.
  nut:
    type: rattle
    from: wire
    from_at: 0.71
    keys: [F#2..B2, F#3, G#3, B3, C#4, E4, F#4, A4, B4, D5, E5, G5, B5]
    mass: {C2: 1.5 g, C4: 0.5 g, C6: 0.15 g}
    gap: {C2: 0.08 mm, C4: 0.03 mm, C6: 0.008 mm}
    stiffness: 1e6
  bridge:
    type: feed
    from: wire
    from_at: 1
    to: board
    to_at: {A0: [0.27, 0.47], C4: [0.38, 0.37]}
    gain: {A0: 2, C4: 0, C5: 2, C6: 4, C7: 7, C8: 10}
pickups:
  left: {body: board, at: [0.345, 0.404], pan: -1}
  right: {body: board, at: [0.407, 0.331], pan: 1}
  # The buzz, which the board would dull.
  buzz: {body: wire, at: 0.025, gain: {C5: -15, C7: -30}, pan: 0}
controls:
  hardness: {cc: 74, set: {exciters.hammer.hardness: [0.6, 1.3]}}
  decay: {cc: 75, set: {bodies.wire.decay: [0.15, 3]}}
  release: {cc: 72, set: {bodies.wire.release: [0.4, 6]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: a buzzing E5 has nearly harmonic partials, with noise between them for about a second. Its centroid is 4.8
#   kHz, and it decays in 2.1 s at 4 kHz and 1.3 s at 8 kHz [Berklee]. No recording of a tight bolt or of rubber was
#   found.
# Here, with a loose nut: the same for half a second; 1.2 kHz; 2.1 and 2.0 s.
# Differs: a nut drains the low partials, which in the recording ring for 8 s, and does not radiate by itself. A
#   bolt buzzes faintly too, which a tight one would not.
