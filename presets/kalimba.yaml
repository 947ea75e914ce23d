format: 1
name: Kalimba
description: Steel tines on a wooden box, plucked by the thumbs
voices: 32
gain: -1
bodies:
  tine:
    type: bar
    edges: clamped-free
    pitch: key
    thickness: 1.2 mm
    width: 5 mm
    decay: {C3: 6, F#4: 4.4, C5: 2.6, E6: 1.2}
    decay_high: {C3: 0.12, F#4: 0.23, C5: 0.16, E6: 0.16}
  box:
    type: plate
    size: [18 cm, 13 cm]
    pitch: 440
    material: maple
    decay: 25 ms
    decay_high: 4 ms
exciters:
  thumb: {type: pluck, body: tine, at: 0.96, keys: [C3..E6], force: 3 N, rise: 10 ms, hardness: {C3: 0.7, E6: 0.9}}
links:
  bridge:
    type: feed
    from: tine
    from_at: 0
    to: box
    to_at: [0.2, 0.2]
    # As a player would, this evens out most of what the box's resonances do to each key.
    gain: {C3: 1, C#3: 0, D3: 0, D#3: 3, E3: 5, F3: 5, F#3: 4, G3: 2, G#3: 2, A3: 3,
           A#3: 3, B3: 1, C4: 0, C#4: -1, D4: -1, D#4: 0, E4: 1, F4: 0, F#4: -1, G4: -3,
           G#4: -3, A4: -3, A#4: -1, B4: 3, C5: 6, C#5: 7, D5: 6, D#5: 5, E5: 3, F5: 1,
           F#5: 1, G5: -2, G#5: -3, A5: -4, A#5: -2, B5: 2, C6: 5, C#6: 3, D6: 1, D#6: -2,
           E6: 1}
pickups:
  left: {body: box, at: [0.2, 0.2], pan: -0.5}
  right: {body: box, at: [0.2, 0.32], pan: 0.5}
controls:
  hardness: {cc: 74, set: {exciters.thumb.hardness: [0.2, 1.4]}}
  decay: {cc: 75, set: {bodies.tine.decay: [0.1, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: the second mode is at 5.3 to 6.7. At F#4 it starts 17 dB down and falls 72 dB/s, and the lowest 13 dB/s [1].
# Here, at F#4: 5.94, at -15 dB; 61 and 14 dB/s.
# Differs: there is no faint octave from the tine's sliding on its bridge.
# [1] M. Holdaway, Kalimba Magic, on the overtones,
#   http://www.kalimbamagic.com/tipoftheday/archives_friday/tip_fri_120806.php and their decay,
#   http://www.kalimbamagic.com/tipoftheday/archives_friday/tip_fri_122206.php
