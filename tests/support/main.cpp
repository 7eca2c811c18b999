#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "base/system/stack.hpp"

int main(int argc, char** argv) {
  int status = 0;
  specimen::runOnDeepStack([&] { status = doctest::Context(argc, argv).run(); });
  return status;
}
