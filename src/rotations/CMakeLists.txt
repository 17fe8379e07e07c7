target_sources(symplan PRIVATE qr.cpp qr_plan.cpp rotation_plan.cpp rotations.cpp rotator.cpp)
