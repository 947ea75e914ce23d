format: 1
name: Tom
description: A 13 inch tom-tom that any key strikes
gain: 0
bodies:
  head:
    type: membrane
    shape: circle
    size: 13 in
    thickness: 0.36 mm  # Two plies of 7 mil film.
    material: mylar
    pitch: 130
    decay: 1.6
    decay_high: 50 ms
    nonlinear: 1
exciters:
  # A little off the centre, so that modes with nodal diameters sound as well.
  stick: {type: mallet, body: head, at: [0.4, 0.45], mass: 4 g, hardness: 0.7, exponent: 3, speed: 8 m/s}
pickups:
  out: {body: head, at: [0.64, 0.42]}
controls:
  # A fourth either way. The grid leaves room for it, which makes it coarser and nearly twice as fast.
  tuning: {cc: 70, set: {bodies.head.pitch: [0.75, 1.3348]}}
  # From near the rim to near the centre.
  position: {cc: 71, set: {exciters.stick.at: [-0.22, 0.1]}}
  hardness: {cc: 74, set: {exciters.stick.hardness: [0.4, 1.5]}}
  decay: {cc: 75, set: {bodies.head.decay: [0.2, 3]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: it starts 15 to 19% sharp, and decays in 1.1 to 3 s at the lowest mode and 0.3 to 0.7 s at 1 kHz. The level
#   at 4 kHz is -16 to -35 dB [Hydrogen].
# Here: 8% sharp; 1.6 and 0.8 s; -44 dB.
# Differs: it is one head in a vacuum, on a grid too coarse for the stick's click.
