// Giving up and taking Python's lock. A thread that asks for it while Python exits is ended by
// unwinding its stack, which aborts a C++ program; here it sleeps until the process ends instead.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <thread>

#include "platform/memory.h"

#ifdef __GLIBCXX__
#include <cxxabi.h>
#endif

namespace pydfs::bindings {

template <class Call>
auto or_sleep_at_exit(Call call) {
#ifdef __GLIBCXX__
  try {
    return call();
  } catch (abi::__forced_unwind&) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
#else
  return call();
#endif
}

class ReleasedGil {
 public:
  ReleasedGil() : state_(PyEval_SaveThread()) { allocate_exception_state(); }
  ReleasedGil(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    or_sleep_at_exit([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_;
};

// Runs `call` with the lock, after letting Python handle any Ctrl-C.
template <class Call>
auto with_gil(Call call) {
  const PyGILState_STATE state = or_sleep_at_exit(PyGILState_Ensure);
  const auto release = [state](const void*) { PyGILState_Release(state); };
  const std::unique_ptr<const void, decltype(release)> guard(&state, release);
  return or_sleep_at_exit([&] {
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    return call();
  });
}

}  // namespace pydfs::bindings
