// Arrays as raw bytes. Reading them takes no time to speak of, and no memory beyond the arrays.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/support/matrix.hpp"

namespace symplan::bench {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Throws if the file cannot be opened.
File open_file(const std::string& path, const char* mode);

void write_snapshot(std::FILE* file, const Matrix& matrix);
Matrix read_snapshot(std::FILE* file);

void write_indices(std::FILE* file, std::span<const std::int32_t> indices);
std::vector<std::int32_t> read_indices(std::FILE* file);

}  // namespace symplan::bench
