// Loads plugin.cpp, and unloads it before the end of a thread that has used it. A fault shows as a
// hang or a crash.
#include <dlfcn.h>

#include <future>

int main() {
  void* const plugin = dlopen(SYMPLAN_PLUGIN, RTLD_NOW);
  if (plugin == nullptr) return 1;
  const auto use_and_unload = [plugin] {
    const int at_load = *static_cast<const int*>(dlsym(plugin, "kSizeAtLoad"));
    const int now = reinterpret_cast<int (*)()>(dlsym(plugin, "size_of_a_plan"))();
    return at_load == 2 && now == 2 && dlclose(plugin) == 0;
  };
  return std::async(std::launch::async, use_and_unload).get() ? 0 : 1;
}
