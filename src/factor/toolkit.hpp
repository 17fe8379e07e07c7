// What the exports of a factor and of its inverse share.
#pragma once

#include "symbolic/analysis.hpp"

namespace symplan::factor {

/// The exact pattern of L, by columns. Throws if it has too many entries for a Pattern.
Pattern exported_pattern(const symbolic::Analysis& analysis);

}  // namespace symplan::factor
