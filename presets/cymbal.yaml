# A cymbal costs as much as its diameter squared over its thickness, and a sixth more with `nonlinear`. For
# cheap ones, as a kit needs:
#
# - Make it smaller or thicker. Either thins out its modes, and leaves its band as wide.
# - Leave out `nonlinear` where the stick is light, as on a ride or a hi-hat.
# - Keep `decay` short. A body sleeps once it has died away, and then costs nothing.
# - Stay within 30 or 46 cells across, which just fill a row of vectors; `tautwave info` counts them.
#
# Fewer `cells` would be cheaper too, but take away the treble. See ride.yaml and hi-hat.yaml.
format: 1
name: Cymbal
description: A 16 inch crash cymbal that any key strikes
gain: -19
bodies:
  disc:
    type: plate
    shape: circle
    edges: free
    size: 16 in
    thickness: 0.9 mm
    material: bronze
    nonlinear: 1
    decay: 8
    decay_high: 3.8
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
exciters:
  # The stick's shoulder, on the edge. It gives little treble, which the cascade then builds up.
  stick: {type: mallet, body: disc, at: [0.06, 0.43], mass: 40 g, hardness: 0.3, speed: 7 m/s}
links:
  treble_left: {type: feed, from: disc, from_at: [0.33, 0.2], to: treble_left, to_at: 0.2, gain: 33}
  treble_right: {type: feed, from: disc, from_at: [0.79, 0.66], to: treble_right, to_at: 0.2, gain: 33}
pickups:
  left: {body: disc, at: [0.33, 0.2], gain: -10, pan: -0.5}
  right: {body: disc, at: [0.79, 0.66], gain: -10, pan: 0.5}
  treble_left: {body: treble_left, at: 0.2, pan: -0.5}
  treble_right: {body: treble_right, at: 0.2, pan: 0.5}
controls:
  force: {cc: 74, set: {exciters.stick.speed: [0.3, 1.5]}}
  weight: {cc: 73, set: {exciters.stick.mass: [0.15, 1.5]}}
  decay: {cc: 75, set: {bodies.disc.decay: [0.05, 2.5], bodies.disc.decay_high: [0.05, 2.5]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: a centroid of 2.9 to 7.0 kHz, and decays of 3.4 to 6 s at 2 kHz and 2.1 to 4.1 s at 8 kHz. Above 4 kHz the
#   attack takes 46 to 99 ms [Hydrogen].
# Here: 4.1 kHz; 5.9 and 3.5 s; 13 ms.
# Differs: it has no dome, and the cascade is too quick for a blow that reaches the top octave.
