format: 1
name: Tom
description: A 13 inch tom-tom that any key strikes
gain: 3
# Room to bend by a fifth makes the grid coarser, and nearly twice as fast. The stick gives little above 5 kHz.
bend_range: 7
bodies:
  head:
    type: membrane
    shape: circle
    size: 13 in
    thickness: 0.36 mm  # Two plies of 7 mil film.
    material: mylar
    pitch: 130
    decay: 0.9
    decay_high: 50 ms
exciters:
  # A little off the centre, so that modes with nodal diameters sound as well.
  stick: {type: mallet, body: head, at: [0.37, 0.43], mass: 4 g, hardness: 0.38, exponent: 3, speed: 8 m/s}
pickups:
  out: {body: head, at: [0.8, 0.36]}
