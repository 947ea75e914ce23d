format: 1
name: Timpani
description: A 26 inch kettledrum that each key from C2 to C4 retunes, as its pedal would
gain: 4.5
bend_range: 1  # Any more would cost it the top key at 8 kHz.
bodies:
  head:
    type: membrane
    shape: circle
    size: 26 in
    thickness: 0.19 mm
    material: mylar
    pitch: key
    pitch_mode: 2  # The (1,1) mode.
    max_cells: 29  # Three points line up with each cell of air, which makes the link quickest.
    decay: 4
    decay_high: 0.1
  # Cells of 66 mm carry only the partials that give the pitch.
  air: {type: room, size: [39 in, 39 in, 36.41 in], max_cells: 15, absorption: open}
exciters:
  # A quarter of the way from the rim to the centre.
  mallet: {type: mallet, body: head, at: [0.14, 0.45], keys: [C2..C4], mass: 25 g, hardness: 0.3}
links:
  kettle: {type: air, from: head, to: air, to_at: [0.5, 0.5, 0.62 m], shell: bowl, depth: 0.46 m}
pickups:
  left: {body: air, at: [0.17, 0.4, 0.82], pan: -0.4}
  right: {body: air, at: [0.22, 0.72, 0.82], pan: 0.4}
  felt: {body: head, at: [0.2, 0.57], gain: -14, pan: 0}  # The treble.
controls:
  # From near the rim to a dull thud near the centre.
  position: {cc: 71, set: {exciters.mallet.at: [-0.05, 0.2]}}
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.2, 2]}}
  decay: {cc: 75, set: {bodies.head.decay: [0.05, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: see timpani-in-air.yaml. D2 decays in 3.4 s, with an attack of 12 ms and a level of -20 dB at 1 kHz
#   [FluidR3].
# Here: D3 has modes at 1 : 1.49 : 1.96 : 2.39, which decay in 1.0, 1.8 and 2.8 s. D2: 2.9 s, 14 ms and -34 dB. Keys
#   are 4 to 7 cents flat up to A3, and 16 at C4.
# Differs: the small box of air shortens the note, and the coarse head has nothing above 2.3 kHz.
