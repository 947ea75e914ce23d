format: 1
name: Bell drum
description: Tuned drums in the shape of a bell, whose outline puts a fifth and an octave above each key
voices: 24
bodies:
  # Of the modes that are the same on the left and right, the first four lie at 1 : 1.5 : 1.98 : 2.01.
  head:
    type: membrane
    shape: bell-drum.png
    size: {C2: 0.6, C6: 0.2}
    thickness: 0.5 mm
    material: mylar
    pitch: key
    max_cells: 30  # Low keys would otherwise take fine grids, for partials that a soft mallet hardly sounds.
    decay: {C2: 3.5, C5: 2, C7: 0.9}
    decay_high: {C5: 0.1, C6: 0.3}
    release: 0.35
exciters:
  # On the middle line, where the other modes are still. Mallet and pickup are near nodes of those that are
  # out of tune.
  mallet: {type: mallet, at: [0.5, 0.71], hardness: 0.45}
pickups:
  near: {at: [0.5, 0.785], pan: {C2: -0.5, C7: 0.5}}
controls:
  # Away from the middle line, the modes between the chord's notes sound too.
  position: {cc: 71, set: {exciters.mallet.at: [-0.2, 0.15]}}
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.4, 1.6]}}
  decay: {cc: 75, set: {bodies.head.decay: [0.15, 3]}}

# It copies no real instrument. From C2 to C6 its partials measure 1 : 1.50 : 1.98, so the octave is about 20 cents
# flat. Above C7 the grid is too coarse to keep those ratios.
