#include "bench/support/snapshot.hpp"

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace symplan::bench {
namespace {

template <class T>
void write_array(std::FILE* file, std::span<const T> array) {
  const std::size_t size = array.size();
  if (std::fwrite(&size, sizeof size, 1, file) != 1 ||
      std::fwrite(array.data(), sizeof(T), size, file) != size || std::fflush(file) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write a snapshot");
}

template <class T>
std::vector<T> read_array(std::FILE* file) {
  std::size_t size = 0;
  if (std::fread(&size, sizeof size, 1, file) == 1) {
    std::vector<T> array(size);
    if (std::fread(array.data(), sizeof(T), size, file) == size) return array;
  }
  throw std::runtime_error("the input could not be loaded");
}

}  // namespace

File open_file(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  return file;
}

void write_snapshot(std::FILE* file, const Matrix& matrix) {
  write_indices(file, matrix.starts);
  write_indices(file, matrix.rows);
  write_array<double>(file, matrix.values);
}

Matrix read_snapshot(std::FILE* file) {
  return {read_indices(file), read_indices(file), read_array<double>(file)};
}

void write_indices(std::FILE* file, std::span<const std::int32_t> indices) {
  write_array(file, indices);
}

std::vector<std::int32_t> read_indices(std::FILE* file) { return read_array<std::int32_t>(file); }

}  // namespace symplan::bench
