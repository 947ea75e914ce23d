format: 1
name: Cello
description: A bowed cello; aftertouch leans on the bow
voices: 24
gain: -3.5
bodies:
  string:
    type: string
    pitch: key
    # Each note is played on the highest string that has it: C, G, D and A, all 69 cm long.
    size: {C2: 69 cm, F#2: 48.8 cm, G2: 69 cm, C#3: 48.8 cm, D3: 69 cm, G#3: 48.8 cm, A3: 69 cm, A6: 8.625 cm}
    # Plain steel as heavy as the wound strings, which are far less stiff.
    thickness: {F#2: 1.6 mm, G2: 1.1 mm, C#3: 1.1 mm, D3: 0.72 mm, G#3: 0.72 mm, A3: 0.52 mm}
    inharmonicity: 2e-5
    decay: {C2: 2.5, C4: 1.4, C6: 0.6}
    decay_high: {C2: 8 ms, C4: 18 ms, C6: 40 ms}
    release: 0.35
  body:
    type: plate
    size: [70 cm, 38 cm]
    # The plate stands for the air in the body too.
    pitch: 100
    material: spruce
    decay: 0.22
    decay_high: 8 ms
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  bow:
    type: bow
    body: string
    at: 0.88
    keys: [C2..C6]
    # A low string needs a firm, slow start, or it slips twice in a period. A high one goes flat if pressed.
    pressure: {C2: 0.44, C3: 0.42, C4: 0.36, C6: 0.26}
    rise: {C2: 65 ms, C3: 55 ms, C4: 40 ms, C6: 25 ms}
links:
  bridge:
    type: feed
    from: string
    from_at: 1
    to: body
    to_at: [0.22, 0.32]
    # As a player would, this evens out most of what the body's resonances do to each key.
    gain: {C2: 8, C#2: 8, D2: 8, D#2: 7, E2: 3, F2: 4, F#2: 2, G2: 1, G#2: 3, A2: 5,
           A#2: 8, B2: 10, C3: 10, C#3: 7, D3: 12, D#3: 11, E3: 7, F3: 7, F#3: 11, G3: 10,
           G#3: 11, A3: 12, A#3: 13, B3: 14, C4: 14, C#4: 11, D4: 12, D#4: 13, E4: 9, F4: 13,
           F#4: 13, G4: 11, G#4: 9, A4: 11, A#4: 12, B4: 11, C5: 13, C#5: 11, D5: 13, D#5: 14,
           E5: 13, F5: 12, F#5: 15, G5: 14, G#5: 11, A5: 9, A#5: 12, B5: 14, C6: 12}
  treble_left: {type: feed, from: body, from_at: [0.41, 0.21], to: treble_left, to_at: 0.2, gain: 48}
  treble_right: {type: feed, from: body, from_at: [0.4, 0.33], to: treble_right, to_at: 0.2, gain: 48}
pickups:
  left: {body: body, at: [0.41, 0.21], pan: -0.6}
  right: {body: body, at: [0.4, 0.33], pan: 0.6}
  treble_left: {body: treble_left, at: 0.2, pan: -0.6}
  treble_right: {body: treble_right, at: 0.2, pan: 0.6}
controls:
  pressure: {cc: 74, set: {exciters.bow.pressure: [0.5, 1.8]}}
  speed: {cc: 2, set: {exciters.bow.speed: [0.25, 2]}}
  attack: {cc: 73, set: {exciters.bow.rise: [0.4, 8]}}
  release: {cc: 72, set: {bodies.string.release: [0.3, 5]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Levels in dB, by octaves from 125 Hz (with all below it) to 8 kHz, as a mean over 19 steady notes:
#   [flcellogrl]       -7   -3  -10   -8  -12  -19  -32
#   here               -5   -6   -6  -10  -15  -22  -34
# Real: attacks of 90 to 900 ms.
# Here: 56 ms at C3, with one slip a period on every key.
# Differs: the players swell each note, which is left to the `attack` knob, as vibrato is to the pitch wheel. There
#   is no noise of rosin, wolf note or open string in sympathy. The body is one flat plate without air, so single
#   notes differ more than these means.
