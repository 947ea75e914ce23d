target_sources(tautwave-cuda PRIVATE timing.cu ways.cu)
