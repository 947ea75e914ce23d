format: 1
name: Vibraphone
description: A four-octave vibraphone with its motor off; the sustain pedal lifts the damper
voices: 48
gain: -19
bodies:
  bar:
    type: bar
    pitch: key
    material: aluminium
    thickness: 13 mm
    width: {C3: 57 mm, C7: 38 mm}
    overtones: {F3: [4, 10.5], F5: [4, 8.5], F6: [3.5, 6.5], C7: [3, 6]}
    decay: {C3: 13, G4: 17, A5: 9, C7: 3}
    decay_high: {C3: 0.15, A4: 0.3, C7: 0.55}
    release: 0.18
  # The air in a bar's resonator, as one mode with a Q of 25.
  tube: {type: string, pitch: key, cells: 1, size: 0.3, decay: {C3: 0.42, C7: 26 ms}}
exciters:
  mallet:
    type: mallet
    body: bar
    at: 0.42
    keys: [C3..C7]
    mass: 25 g
    hardness: {C3: 0.42, C4: 0.5, C7: 0.42}
    exponent: 2.3
    speed: 2 m/s
links:
  mouth: {type: feed, from: bar, from_at: 0.02, to: tube, to_at: 0.5, gain: {C3: -5, C5: 1, C7: 14}}
pickups:
  bar: {body: bar, at: 0.02, pan: {C3: -0.5, C7: 0.5}, gain: {C3: 0, C7: -3}}
  tube: {body: tube, at: 0.5, pan: {C3: -0.5, C7: 0.5}}
controls:
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.4, 1.7]}}
  release: {cc: 72, set: {bodies.bar.release: [0.4, 10]}}
  resonators: {cc: 76, set: {links.mouth.gain: [-30, 4]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: G4 has modes at 1, 4.00 and 9.6, decaying in 21, 2.2 and 0.5 s. A5 decays in 10.5 s [VCSL]. The second mode
#   is at 4 up to F5, and then falls to 3.5 (an analysis of Musser and Ross bars,
#   http://wyndorps.de/Englisch/E_DIY_01.html).
# Here: G4 has 1, 4.00 and 9.3, decaying in 17, 2.5 and 0.5 s. A5: 9.0 s. F6: 1 and 3.49.
# Differs: there is no motor, and the top octave's third mode is not where it should be.
