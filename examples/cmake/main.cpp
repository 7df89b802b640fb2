#include <array>
#include <iostream>

#include "rotate.h"

int main() {
  const std::array<float, 6> points{1, 0, 0, 2, 3, 4};
  std::array<float, 6> turned{};
  // Static shapes need no descriptors.
  rotate_plain(points.data(), turned.data());

  for (std::size_t i = 0; i < turned.size(); i += 2)
    std::cout << '(' << turned[i] << ", " << turned[i + 1] << ")\n";
}
