format: 1
name: Bowed vibraphone
description: Vibraphone bars bowed at their ends, which swell and then ring on
voices: 32
gain: -11.5
bodies:
  bar:
    type: bar
    pitch: key
    material: aluminium
    thickness: 13 mm
    width: {C3: 57 mm, C7: 38 mm}
    overtones: {F3: [4, 10.5], F5: [4, 8.5], F6: [3.5, 6.5], C7: [3, 6]}
    decay: {C3: 13, G4: 17, A5: 9, C7: 3}
    decay_high: {C3: 0.05, A4: 0.15, C7: 0.3}
    release: 2
exciters:
  bow: {type: bow, at: 1, keys: [C3..C7], rise: 20 ms, pressure: {C5: 0.38, C7: 0.18}}
pickups:
  bar: {at: 0, pan: {C3: -0.5, C7: 0.5}}
controls:
  pressure: {cc: 74, set: {exciters.bow.pressure: [0.4, 2.5]}}
  speed: {cc: 2, set: {exciters.bow.speed: [0.25, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: the spectrum is harmonic whatever the bar's modes. Neither it nor the pitch depends much on the bow's force
#   or speed (the abstract of Essl and Cook, Measurements and efficient simulations of bowed bars, JASA, 2000).
# Here: A4 has harmonics 1, 4, 9 and 14. Over 3.5 times the force or 4 times the speed, the pitch moves 2 cents and
#   the centroid 1%. The attack is 0.23 s.
# Differs: there is no noise of rosin. No recording was at hand, so the attack is unchecked; the bars are those of
#   `vibraphone`.
