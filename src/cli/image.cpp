#include "src/cli/image.hpp"

#include <new>
#include <ostream>

#include <stb/stb_image_write.h>

#include "src/io/output_file.hpp"

namespace symplan::cli {

void Image::write_png(const std::filesystem::path& path) const {
  const auto append = [](void* sink, void* bytes, int size) {
    static_cast<std::ostream*>(sink)->write(static_cast<const char*>(bytes), size);
  };
  io::write_file(path, [&](std::ostream& stream) {
    if (stbi_write_png_to_func(append, &stream, width_, height_, kChannels, pixels_.data(), 0) == 0)
      throw std::bad_alloc();
  });
}

}  // namespace symplan::cli
