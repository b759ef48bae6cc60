#include <cstdio>
#include <map>

#include "check.h"

static std::map<std::string, void (*)()>& tests() {
  static std::map<std::string, void (*)()> all;
  return all;
}

bool register_test(const char* name, void (*run)()) { return tests().emplace(name, run).second; }

int main() {
  size_t failed = 0;
  for (const auto& [name, run] : tests()) {
    try {
      run();
    } catch (const std::exception& error) {
      std::printf("%s: %s\n", name.c_str(), error.what());
      ++failed;
    }
  }
  std::printf("%zu passed, %zu failed\n", tests().size() - failed, failed);
  return failed != 0;
}
