// Counts the program's allocations. Link counting_allocator.cpp, which replaces operator new.
#pragma once

#include <cstddef>

namespace symplan::testing {

/// Calls of any operator new so far, on all threads.
std::size_t allocations();

}  // namespace symplan::testing
