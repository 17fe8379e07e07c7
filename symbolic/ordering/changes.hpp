// Where two patterns differ.
#pragma once

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

/// For each earlier or present unknown: whether it came, went, or may have other neighbours than
/// before. That is all of them, if the patterns' rows or columns hold different triangles.
Array<char> changed_unknowns(const Pattern& pattern, Triangle triangle, const Pattern& earlier,
                             Triangle earlier_triangle);

}  // namespace symplan::symbolic
