format: 1
name: Gong
description: A 32 inch tam-tam that any key strikes, and that blooms into a shimmer when struck hard
gain: -16.5
bodies:
  disc:
    type: plate
    shape: circle
    edges: free
    size: 32 in
    thickness: 2 mm
    material: bronze
    nonlinear: 1
    decay: 20
    decay_high: 5.5
exciters:
  # Heavy and soft: it gives the disc nothing above 1 kHz, and the cascade does the rest.
  beater: {type: mallet, body: disc, at: [0.41, 0.55], mass: 250 g, stiffness: 1e7, speed: 10 m/s}
pickups:
  left: {body: disc, at: [0.21, 0.37], pan: -0.6}
  right: {body: disc, at: [0.74, 0.71], pan: 0.6}
controls:
  hardness: {cc: 74, set: {exciters.beater.stiffness: [0.05, 20]}}
  force: {cc: 73, set: {exciters.beater.speed: [0.3, 1.3]}}
  decay: {cc: 75, set: {bodies.disc.decay: [0.05, 2], bodies.disc.decay_high: [0.05, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: a tam-tam's centroid climbs from 290 Hz to 2.0 kHz in 0.6 s at fortissimo, and from 250 to 520 Hz at
#   mezzo-piano. It decays in 18 s at 1 kHz and 4 s at 8 kHz [Philharmonia].
# Here: from 390 Hz to 1.3 kHz at velocity 127, and from 150 to 520 Hz at 60; 11 and 5.5 s.
# Differs: it is flat, without a rim, and the hardest blow blooms less.
