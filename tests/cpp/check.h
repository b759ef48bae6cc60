// Just enough of a test runner, so that the tests build with nothing but a compiler.
#pragma once

#include <stdexcept>
#include <string>

bool register_test(const char* name, void (*run)());

#define TEST(name)                                             \
  static void name();                                          \
  static const bool name##_known = register_test(#name, name); \
  static void name()

#define CHECK(condition) \
  ((condition)           \
       ? void()          \
       : throw std::logic_error(__FILE__ ":" + std::to_string(__LINE__) + ": " #condition))
