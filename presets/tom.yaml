format: 1
name: Tom
description: A tom-tom, struck with a stick
bodies:
  head: {type: membrane, shape: circle, size: 13 in, pitch: 130, decay: 0.8, decay_high: 60 ms}
exciters:
  stick: {type: mallet, body: head, at: [0.42, 0.4]}
pickups:
  out: {body: head, at: [0.62, 0.6]}
