format: 1
name: Xylophone
description: A four-octave rosewood xylophone, with hard mallets
voices: 32
gain: -10
bodies:
  bar:
    type: bar
    pitch: key
    material: rosewood
    thickness: 24 mm
    width: 38 mm
    overtones: {C5: [3, 6.7], C6: [3, 6]}
    decay: {C4: 3, C5: 2.3, C8: 0.27}
    decay_high: {C4: 0.1, C7: 0.22, C8: 0.22}
exciters:
  mallet:
    type: mallet
    at: 0.45
    keys: [C4..C8]
    mass: {C4: 18 g, C8: 10 g}
    hardness: {C4: 0.8, C8: 0.4}
    exponent: 1.5
    speed: 2 m/s
pickups:
  bar: {at: 0.02, pan: {C4: -0.5, C8: 0.5}, gain: {C4: 0, C8: 7}}
controls:
  position: {cc: 71, set: {exciters.mallet.at: [-0.17, 0.05]}}
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.15, 1.25]}}
  decay: {cc: 75, set: {bodies.bar.decay: [0.15, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: C5 at fortissimo has modes at 1, 3.00 and 6.65, whose attacks are at 0, -29 and -6 dB, decaying in 2.4, 0.73
#   and 0.30 s. C7 decays in 0.62 s [VCSL].
# Here, at velocity 127: 1, 3.00 and 6.70, at 0, -11 and -22 dB, decaying in 2.3, 0.91 and 0.25 s. C7: 0.55 s.
# Differs: there are no tubes. The second mode is stronger, and the third weaker.
