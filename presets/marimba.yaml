format: 1
name: Marimba
description: A five-octave rosewood marimba, with yarn mallets
voices: 48
gain: -16
bodies:
  bar:
    type: bar
    pitch: key
    material: rosewood
    thickness: 22 mm
    width: {C2: 72 mm, C7: 40 mm}
    # As on real ones, the top bars are too short for the deep cut.
    overtones: {C5: [4, 10], C6: [3.8, 7.6], C7: [3, 6]}
    # A loss factor of 0.45%, and more in the bass, where the tubes draw on the bars.
    decay: {C2: 3.7, C4: 1.7, C7: 0.25}
    decay_high: {C2: 9 ms, C4: 35 ms, C7: 140 ms}
  # The air in a bar's resonator, as one mode with a Q of 25.
  tube: {type: string, pitch: key, cells: 1, size: 0.3, decay: {C2: 0.84, C7: 26 ms}}
exciters:
  mallet:
    type: mallet
    body: bar
    # Off the middle, where the second mode has its node.
    at: 0.42
    keys: [C2..C7]
    mass: {C2: 35 g, C7: 16 g}
    hardness: {C2: 0.2, C4: 0.42, C7: 0.42}
    exponent: 2.5
    speed: 2 m/s
links:
  mouth: {type: feed, from: bar, from_at: 0.02, to: tube, to_at: 0.5, gain: {C2: -10, C4: -2, C6: 12, C7: 20}}
pickups:
  bar: {body: bar, at: 0.02, pan: {C2: -0.6, C7: 0.6}, gain: {C5: 0, C7: 5}}
  tube: {body: tube, at: 0.5, pan: {C2: -0.6, C7: 0.6}}
controls:
  position: {cc: 71, set: {exciters.mallet.at: [-0.14, 0.08]}}
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.4, 1.8]}}
  decay: {cc: 75, set: {bodies.bar.decay: [0.15, 2]}}
  resonators: {cc: 76, set: {links.mouth.gain: [-30, 4]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: modes at 1, 4, 10 and 20. Decay times fall as 1 / f, with a loss of 0.45%, which is 1.9, 0.47 and 0.19 s at
#   C4. Tubes amplify only the lowest [1]. C4 has its centroid at 296 Hz [FluidR3].
# Here, at C4: 1, 4.00 and 10.0, whose attacks are at 0, -14 and -38 dB, decaying in 1.7, 0.56 and 0.12 s; 288 Hz.
# Differs: the fourth mode is near 16 or below, and the tubes take no energy from the bars.
# [1] H. Hill, Exponential Time Decay Constants of Marimba Bars, on a Yamaha YM-5100A,
#   https://fdocuments.net/document/exponential-time-decay-constants-of-marimba-bars-exponential-time-decay-constants.html
#   and its slides, http://slideplayer.com/slide/3435574/
