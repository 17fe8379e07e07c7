// The few services of the CUDA runtime that the back end uses. Every failure is an Error.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <symplan/cuda/memory.hpp>

#include "symbolic/lists.hpp"

struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;

namespace symplan::numeric::cuda {

using symbolic::Index;
using symbolic::kNone;
using symbolic::Offset;
using symbolic::Range;
using symplan::cuda::Stream;

/// Every kernel takes one struct.
template <class Arguments>
struct Kernel {
  Kernel(void (*function)(Arguments)) : address(reinterpret_cast<const void*>(function)) {}
  const void* address;
};

struct Grid {
  Offset blocks;
  int threads;
  std::size_t shared_bytes = 0;
  bool is_cooperative = false;
};

/// `mapped` is host memory that kernels can write.
enum class Place { device, mapped };

using Memory = std::unique_ptr<void, void (*)(void*)>;
Memory allocate(std::size_t bytes, Place place);

/// Throws, with both figures, unless the current device has this much free.
void require_device_memory(double bytes);

struct Allocations {
  std::size_t count, device_bytes;
};

/// All that were ever made.
Allocations allocations();

/// A stream, on the device that was current when this was made.
class Queue {
 public:
  explicit Queue(Stream stream);

  Stream stream() const { return stream_; }
  int processors() const { return processors_; }
  std::size_t most_shared_bytes() const { return most_shared_bytes_; }
  /// How many such blocks the device runs at once.
  int resident_blocks(const void* kernel, const Grid& grid) const;

  void require_current() const;
  /// Throws unless kernels can reach this address.
  void require_reachable(const void* address, const char* name) const;

  template <class Arguments>
  void launch(Kernel<Arguments> kernel, const Grid& grid, Arguments arguments) const {
    launch(kernel.address, grid, &arguments);
  }
  void fill(void* to, int byte, std::size_t bytes) const;
  /// Between any two memories. The views have one size.
  template <class T>
  void copy(MatrixView<const T> from, MatrixView<T> to) const {
    copy(from.data(), from.stride() * sizeof(T), to.data(), to.stride() * sizeof(T),
         from.rows() * sizeof(T), from.columns());
  }
  void wait() const;

 private:
  void launch(const void* kernel, const Grid& grid, void* arguments) const;
  void copy(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
            std::size_t width, std::size_t lines) const;

  Stream stream_;
  int device_ = 0, processors_ = 0;
  std::size_t most_shared_bytes_ = 0;
};

/// Launches that are recorded once and replayed. Those between two barriers run side by side.
class Graph {
 public:
  Graph();

  template <class Arguments>
  void add(Kernel<Arguments> kernel, const Grid& grid, Arguments arguments) {
    add(kernel.address, grid, &arguments);
  }
  void add_barrier();
  /// What follows waits for nothing that came before.
  void add_branch();
  void finish();
  void replay(const Queue& queue) const;

 private:
  void add(const void* kernel, const Grid& grid, void* arguments);

  std::unique_ptr<CUgraph_st, void (*)(CUgraph_st*)> graph_;
  std::unique_ptr<CUgraphExec_st, void (*)(CUgraphExec_st*)> executable_;
  std::vector<CUgraphNode_st*> before_, since_;  // the last barrier
};

/// Small results, which kernels write straight into the host's memory.
template <class T>
class Mailbox {
 public:
  explicit Mailbox(std::size_t size) : memory_(allocate(size * sizeof(T), Place::mapped)) {}
  T* data() const { return static_cast<T*>(memory_.get()); }

 private:
  Memory memory_;
};

/// Holds all of an object's arrays in one block of zeros. The code that lays them out runs twice:
/// first on an arena without memory, which only counts and needs no device.
class Arena {
 public:
  template <class LayOut>
  static std::size_t bytes_for(LayOut lay_out) {
    Arena counter;
    lay_out(counter);
    return counter.used_;
  }

  template <class LayOut>
  static Memory build(const Queue& queue, LayOut lay_out) {
    const std::size_t bytes = bytes_for(lay_out);
    Memory memory = allocate(bytes, Place::device);
    queue.fill(memory.get(), 0, bytes);
    Arena arena;
    arena.queue_ = &queue;
    arena.base_ = static_cast<std::byte*>(memory.get());
    lay_out(arena);
    queue.wait();
    return memory;
  }

  template <class T>
  T* take(std::size_t count) {
    constexpr int kAlignment = 256;
    const std::size_t first =
        std::exchange(used_, used_ + symbolic::round_up(count * sizeof(T), kAlignment));
    return base_ == nullptr ? nullptr : reinterpret_cast<T*>(base_ + first);
  }

  template <class T, class Allocator>
  const T* copy(const std::vector<T, Allocator>& items) {
    T* const copy = take<T>(items.size());
    if (copy != nullptr)
      queue_->copy<T>({items.data(), std::ssize(items), 1}, {copy, std::ssize(items), 1});
    return copy;
  }

 private:
  const Queue* queue_ = nullptr;
  std::byte* base_ = nullptr;
  std::size_t used_ = 0;
};

}  // namespace symplan::numeric::cuda
