format: 1
name: Violin
description: A bowed violin; aftertouch leans on the bow
voices: 24
gain: -1
bodies:
  string:
    type: string
    pitch: key
    # Each note is played on the highest string that has it: G, D, A and E, all 32.8 cm long.
    size: {G3: 32.8 cm, C#4: 23.2 cm, D4: 32.8 cm, G#4: 23.2 cm, A4: 32.8 cm, D#5: 23.2 cm, E5: 32.8 cm, E7: 8.2 cm}
    # Plain steel as heavy as the wound strings, which are far less stiff.
    thickness: {C#4: 0.66 mm, D4: 0.44 mm, G#4: 0.44 mm, A4: 0.33 mm, D#5: 0.33 mm, E5: 0.26 mm}
    inharmonicity: 1.5e-5
    decay: {G3: 1.5, E5: 0.9, E7: 0.3}
    decay_high: {G3: 30 ms, E5: 50 ms, E7: 100 ms}
    release: 0.2
  body:
    type: plate
    size: [34 cm, 18 cm]
    # The plate stands for the air in the body too.
    pitch: 280
    material: spruce
    decay: 0.09
    decay_high: 14 ms
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  bow:
    type: bow
    body: string
    at: 0.88
    keys: [G3..C7]
    pressure: {G3: 0.36, C5: 0.32, C6: 0.22, C7: 0.17}
    rise: 25 ms
links:
  bridge:
    type: feed
    from: string
    from_at: 1
    to: body
    to_at: [0.44, 0.38]
    # As a player would, this evens out most of what the body's resonances do to each key.
    gain: {G3: 9, G#3: 9, A3: 8, A#3: 5, B3: 5, C4: 4, C#4: -1, D4: 4, D#4: 9, E4: 10,
           F4: 11, F#4: 9, G4: 10, G#4: 12, A4: 11, A#4: 7, B4: 11, C5: 14, C#5: 10, D5: 13,
           D#5: 14, E5: 15, F5: 11, F#5: 8, G5: 9, G#5: 12, A5: 11, A#5: 11, B5: 13, C6: 15,
           C#6: 8, D6: 11, D#6: 14, E6: 12, F6: 7, F#6: 12, G6: 15, G#6: 9, A6: 15, A#6: 13,
           B6: 18, C7: 14}
  treble_left: {type: feed, from: body, from_at: [0.24, 0.38], to: treble_left, to_at: 0.1, gain: 46}
  treble_right: {type: feed, from: body, from_at: [0.24, 0.25], to: treble_right, to_at: 0.1, gain: 46}
pickups:
  left: {body: body, at: [0.24, 0.38], pan: -0.6}
  right: {body: body, at: [0.24, 0.25], pan: 0.6}
  treble_left: {body: treble_left, at: 0.1, pan: -0.6}
  treble_right: {body: treble_right, at: 0.1, pan: 0.6}
controls:
  pressure: {cc: 74, set: {exciters.bow.pressure: [0.5, 1.8]}}
  speed: {cc: 2, set: {exciters.bow.speed: [0.25, 2]}}
  attack: {cc: 73, set: {exciters.bow.rise: [0.4, 8]}}
  release: {cc: 72, set: {bodies.string.release: [0.3, 5]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Levels in dB, by octaves from 125 Hz (with all below it) to 8 kHz, as a mean over 12 steady notes:
#   [VSCO]            -44  -11   -7   -7   -7   -5  -15
#   here              -49   -8   -8   -5   -7   -8  -16
# Real: attacks from 86 ms up.
# Here: 29 ms at G4.
# Differs: as `cello` does.
