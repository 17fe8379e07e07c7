#include "src/io/line_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <symplan/error.hpp>

#include "src/io/limits.hpp"

namespace symplan::io {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

LineReader::LineReader(Input input) : input_(std::move(input)) {
  read_block();
  if (unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
}

// Moves the unread text to the front of the buffer and adds a block to it.
bool LineReader::read_block() {
  if (bytes_since_data_ > kMaxGapBytes)
    fail_at(line_ + 1, "too large: " + std::to_string(bytes_since_data_) +
                           " bytes without a line of data, where the limit is " +
                           std::to_string(kMaxGapBytes));
  const std::size_t kept = unread_.size();
  if (kept > 0 && unread_.data() != buffer_.data())
    std::memmove(buffer_.data(), unread_.data(), kept);
  buffer_.resize(std::max(buffer_.size(), kept + kBlockBytes));
  const std::size_t added = input_.read({buffer_.data() + kept, kBlockBytes});
  unread_ = {buffer_.data(), kept + added};
  bytes_since_data_ += static_cast<std::int64_t>(added);
  return added > 0;
}

std::optional<std::string_view> LineReader::next_line() {
  std::size_t end = unread_.find('\n');
  while (end == std::string_view::npos) {
    const std::size_t searched = unread_.size();
    if (!read_block()) break;
    end = unread_.find('\n', searched);
  }
  if (unread_.empty()) return std::nullopt;
  const std::string_view line = unread_.substr(0, end);
  unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
  ++line_;
  return line;
}

std::optional<std::string_view> LineReader::next_text() {
  while (auto line = next_line()) {
    line->remove_prefix(std::find_if_not(line->begin(), line->end(), is_blank) - line->begin());
    if (!line->empty()) return line;
  }
  return std::nullopt;
}

std::optional<std::string_view> LineReader::next_data() {
  auto line = next_text();
  while (line && line->front() == '%') line = next_text();
  bytes_since_data_ = 0;
  return line;
}

void LineReader::fail_at(std::int64_t line, const std::string& cause) const {
  throw Error(input_.name + ", line " + std::to_string(std::max<std::int64_t>(line, 1)) + ": " +
              cause);
}

}  // namespace symplan::io
