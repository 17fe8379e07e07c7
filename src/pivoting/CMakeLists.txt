target_sources(symplan PRIVATE
  attempt.cpp
  central_scales.cpp
  export.cpp
  growth.cpp
  indefinite.cpp
  matching.cpp
  pairing.cpp
  probe.cpp
  proven_factor.cpp
)
